// The programmable logic: its two clocks, and the CPU's accesses to it over AXI4-Lite.
#pragma once

#include <dlfcn.h>

#include <stdexcept>

#include "hp_port.hpp"

class Logic {
  public:
    // The cycles of an access that need not wait. They are part of a register access's time.
    static constexpr uint64_t HANDSHAKE = 4;
    // The engine computes, rather than takes or gives payload, in a wait longer than this.
    static constexpr uint64_t LONGEST_PAYLOAD_WAIT = 8;

    struct Answer {
        uint32_t data;
        unsigned response;
    };

    HpPort port;
    uint64_t cycles = 0;
    // Of the cycles that the CPU has waited for.
    uint64_t waited = 0, computed = 0;

    Logic(const Options &options, Memory &memory)
        : port(options, memory), bus_period_(options.number("bus_period")),
          engine_period_(options.number("engine_period")),
          engine_stops_(options.number("engine_stops")), next_engine_edge_(engine_period_ / 3) {
        library_ = dlopen(options.text("library").c_str(), RTLD_NOW);
        if (!library_) {
            throw std::runtime_error(dlerror());
        }
        evaluate_ = reinterpret_cast<decltype(evaluate_)>(dlsym(library_, "logic_evaluate"));
        pins_.s_axi_bready = pins_.s_axi_rready = 1;
        pins_.s_axi_wstrb = 15;
        while (cycles < 32) {
            tick(false);
        }
        pins_.aresetn = 1;
        while (cycles < 64) {
            tick(false);
        }
    }

    Answer access(uint32_t offset, bool stores, uint32_t value, uint32_t strobes) {
        pins_.s_axi_awaddr = pins_.s_axi_araddr = offset;
        pins_.s_axi_wdata = value;
        pins_.s_axi_wstrb = strobes;
        pins_.s_axi_awvalid = pins_.s_axi_wvalid = stores;
        pins_.s_axi_arvalid = !stores;
        for (uint64_t spent = 0;; spent++) {
            const Pins &seen = tick(spent >= HANDSHAKE);
            pins_.s_axi_awvalid &= !seen.s_axi_awready;
            pins_.s_axi_wvalid &= !seen.s_axi_wready;
            pins_.s_axi_arvalid &= !seen.s_axi_arready;
            if (seen.s_axi_bvalid || seen.s_axi_rvalid) {
                return {static_cast<uint32_t>(seen.s_axi_rdata),
                        static_cast<unsigned>(stores ? seen.s_axi_bresp : seen.s_axi_rresp)};
            }
        }
    }

    // Run until a channel has finished, and say whether it did within `limit` cycles.
    bool finish(bool receiver, uint64_t limit) {
        for (; receiver ? pins_.receiving : pins_.sending; limit--) {
            if (limit == 0) {
                return false;
            }
            tick(true);
        }
        return true;
    }

    void run_until(double picoseconds) {
        while (cycles * bus_period_ < picoseconds) {
            tick(false);
        }
    }

    uint64_t residue() const {
        return reinterpret_cast<decltype(&logic_residue)>(dlsym(library_, "logic_residue"))();
    }

    const History &history() const {
        return *reinterpret_cast<decltype(&logic_history)>(dlsym(library_, "logic_history"))();
    }

  private:
    // One cycle of the bus, with the engine's edges that fall in it. Returns the pins at its edge.
    const Pins &tick(bool is_waited_for) {
        port.drive(pins_, ++cycles);
        pins_.aclk = 0;
        bool settled = false;
        for (; next_engine_edge_ < cycles * bus_period_ && cycles < engine_stops_;
             next_engine_edge_ += engine_period_) {
            if (std::exchange(settled, true)) {
                pins_.engine_clk = 0;
                evaluate_(&pins_);
            }
            pins_.engine_clk = 1;
            evaluate_(&pins_);
        }
        if (!settled) {
            evaluate_(&pins_);
        }
        at_edge_ = pins_;
        port.sample(at_edge_, cycles);
        pins_.aclk = 1;
        pins_.engine_clk = 0;
        evaluate_(&pins_);
        account(is_waited_for);
        return at_edge_;
    }

    void account(bool is_waited_for) {
        waited += is_waited_for;
        if (!at_edge_.computing) {
            stall_ = undecided_ = 0;
            return;
        }
        undecided_ += is_waited_for;
        if (++stall_ > LONGEST_PAYLOAD_WAIT) {
            computed += std::exchange(undecided_, 0);
        }
    }

    const uint64_t bus_period_, engine_period_, engine_stops_;
    uint64_t next_engine_edge_, stall_ = 0, undecided_ = 0;
    void *library_;
    decltype(&logic_evaluate) evaluate_;
    Pins pins_, at_edge_;
};
