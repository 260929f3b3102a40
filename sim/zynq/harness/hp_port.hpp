// The HP port: an AXI4 slave in front of DDR, which also checks the master's side of the protocol.
#pragma once

#include <array>
#include <deque>
#include <random>
#include <string>

#include "memory.hpp"
#include "options.hpp"
#include "pins.hpp"

class HpPort {
  public:
    // The first rule that the DMA broke, if any.
    std::string violation;

    HpPort(const Options &options, Memory &memory)
        : memory_(memory), read_latency_(options.number("read_latency")),
          write_latency_(options.number("write_latency")), jitter_(options.number("jitter")),
          random_(jitter_), read_response_(response_under(options.text("fault"), "read_error")),
          write_response_(response_under(options.text("fault"), "write_error")),
          reads_stall_(options.text("fault") == "read_stall"),
          writes_stall_(options.text("fault") == "write_stall") {}

    // Before a rising edge.
    void drive(Pins &pins, uint64_t cycle) {
        pins.m_axi_arready = reads_.size() < OUTSTANDING && willing();
        pins.m_axi_awready = writes_.size() < OUTSTANDING && willing();
        pins.m_axi_wready = beats_.size() < LONGEST && willing();
        if (!offers_data_ && !reads_stall_ && is_due(reads_, cycle) && willing()) {
            const Burst &burst = reads_.front();
            offers_data_ = true;
            pins.m_axi_rlast = burst.beats == 1;
            pins.m_axi_rresp = memory_.holds(burst.address) ? read_response_ : DECERR;
            pins.m_axi_rdata = ~0ull;
            if (pins.m_axi_rresp == OKAY) {
                std::memcpy(&pins.m_axi_rdata, memory_.ddr(burst.address), 8);
            }
        }
        if (!offers_response_ && !writes_stall_ && is_due(written_, cycle) && willing()) {
            offers_response_ = true;
            pins.m_axi_bresp = commit(written_.front());
        }
        pins.m_axi_rvalid = offers_data_;
        pins.m_axi_bvalid = offers_response_;
    }

    // With the outputs settled, at that edge.
    void sample(const Pins &p, uint64_t cycle) {
        check_held(ar_, p.m_axi_arvalid, p.m_axi_arready, p.m_axi_araddr, p.m_axi_arlen);
        check_held(aw_, p.m_axi_awvalid, p.m_axi_awready, p.m_axi_awaddr, p.m_axi_awlen);
        check_held(w_, p.m_axi_wvalid, p.m_axi_wready, p.m_axi_wdata,
                   p.m_axi_wstrb << 1 | p.m_axi_wlast);
        if (p.m_axi_rvalid && p.m_axi_rready) {
            offers_data_ = false;
            reads_.front().address += 8;
            if (--reads_.front().beats == 0) {
                reads_.pop_front();
            }
        }
        if (p.m_axi_bvalid && p.m_axi_bready) {
            offers_response_ = false;
            written_.pop_front();
        }
        if (p.m_axi_arvalid && p.m_axi_arready) {
            reads_.push_back(open(p.m_axi_araddr, p.m_axi_arlen, p.m_axi_arsize, p.m_axi_arburst));
            reads_.back().due = cycle + read_latency_;
        }
        if (p.m_axi_awvalid && p.m_axi_awready) {
            writes_.push_back(open(p.m_axi_awaddr, p.m_axi_awlen, p.m_axi_awsize, p.m_axi_awburst));
        }
        if (p.m_axi_wvalid && p.m_axi_wready) {
            beats_.push_back({p.m_axi_wdata, p.m_axi_wstrb, p.m_axi_wlast != 0});
        }
        while (!writes_.empty() && !beats_.empty()) {
            Burst &burst = writes_.front();
            burst.data.push_back(beats_.front());
            beats_.pop_front();
            const bool is_whole = burst.data.size() == burst.beats;
            require(burst.data.back().last == is_whole, "WLAST is not on a burst's last beat");
            if (is_whole) {
                burst.due = cycle + write_latency_;
                written_.push_back(burst);
                writes_.pop_front();
            }
        }
    }

  private:
    static constexpr uint64_t OKAY = 0, SLVERR = 2, DECERR = 3, OUTSTANDING = 8, LONGEST = 16;

    struct Beat {
        uint64_t data, strobes;
        bool last;
    };
    struct Burst {
        uint64_t address, beats, due = 0;
        std::vector<Beat> data = {};
    };
    struct Offer {
        bool waits = false;
        std::array<uint64_t, 2> payload = {};
    };

    static uint64_t response_under(const std::string &fault, const char *name) {
        return fault == name ? SLVERR : OKAY;
    }

    static bool is_due(const std::deque<Burst> &bursts, uint64_t cycle) {
        return !bursts.empty() && bursts.front().due < cycle;
    }

    bool willing() { return jitter_ == 0 || random_() % 3 == 0; }

    void require(bool holds, const char *otherwise) {
        if (!holds && violation.empty()) {
            violation = otherwise;
        }
    }

    void check_held(Offer &offer, bool valid, bool ready, uint64_t first, uint64_t second) {
        const std::array<uint64_t, 2> payload = {first, second};
        require(!offer.waits || (valid && payload == offer.payload),
                "an offer changed before it was taken");
        offer = {valid && !ready, payload};
    }

    Burst open(uint64_t address, uint64_t length, uint64_t size, uint64_t kind) {
        require(size == 3 && kind == 1 && address % 8 == 0 && length < LONGEST,
                "a burst is not of up to 16 aligned, rising 64-bit beats");
        require(address % 4096 + 8 * (length + 1) <= 4096, "a burst crosses 4 KiB");
        return {address, length + 1};
    }

    // Data lands only with the response, so a DMA that is done too early is found out.
    uint64_t commit(const Burst &burst) {
        const uint64_t response = memory_.holds(burst.address) ? write_response_ : DECERR;
        for (size_t i = 0; response == OKAY && violation.empty() && i < 8 * burst.beats; i++) {
            if (burst.data[i / 8].strobes >> i % 8 & 1) {
                *memory_.ddr(burst.address + i) = burst.data[i / 8].data >> 8 * (i % 8);
            }
        }
        return response;
    }

    Memory &memory_;
    const uint64_t read_latency_, write_latency_, jitter_;
    std::minstd_rand random_;
    const uint64_t read_response_, write_response_;
    const bool reads_stall_, writes_stall_;
    std::deque<Burst> reads_, writes_, written_;
    std::deque<Beat> beats_;
    bool offers_data_ = false, offers_response_ = false;
    Offer ar_, aw_, w_;
};
