// The SoC with VexRiscv's debug port, held at its first instruction. Standard input brings the
// RAM, as streams.hpp says. Each later line is a request, and is answered by one line. The clock
// runs only while a request is served.
//
//   write ADDRESS DATA   to a register of the debug port
//   read ADDRESS         the same register's value
//   run CYCLES           at most so many. The answer is the ending ("halted", "running" or the
//                        watchdog's), the cycles so far, the last instruction's address, its data
//                        address, and the UART's new output in hexadecimal
//   history 0            the bytes of history.hpp, in hexadecimal
#include <iomanip>
#include <iostream>

#include "history.hpp"
#include "streams.hpp"
#include "watchdog.hpp"

namespace {

constexpr int RESET_CYCLES = 4;
constexpr uint32_t CONTROL = 0, SET_HALT = 1 << 17, IS_HALTED = 1 << 1, IS_BUSY = 1 << 2;

void write_hex(std::ostream &out, std::string_view bytes) {
    for (const unsigned char byte : bytes) {
        out << std::hex << std::setw(2) << std::setfill('0') << +byte << std::dec;
    }
}

class Soc {
  public:
    explicit Soc(const Options &options) : top_(&context_), watchdog_(options) {
        auto &ram = top_.rootp->soc__DOT__main_ram;
        top_.serial_source_ready = 1;
        top_.reset = 1;
        for (int i = 0; i < RESET_CYCLES; i++) {
            tick();
        }
        read_ram(&ram[0], sizeof ram);
        top_.reset = 0;
        access(true, CONTROL, SET_HALT);
    }

    uint32_t access(bool writes, uint32_t address, uint32_t data) {
        top_.debug_valid = 1;
        top_.debug_writes = writes;
        top_.debug_address = address;
        top_.debug_data = data;
        for (bool taken = false; !taken; tick()) {
            top_.eval();
            taken = top_.debug_ready;
        }
        top_.debug_valid = 0;
        top_.eval();
        return top_.debug_result;
    }

    void run(uint64_t cycles, std::ostream &out) {
        const char *ending = nullptr;
        // With no request under way, the port shows the register that was addressed last.
        top_.debug_address = CONTROL;
        for (uint64_t i = 0; i < cycles && !ending; i++) {
            tick();
            const CoreState core(top_);
            if (core.retires) {
                pc_ = core.pc;
            }
            address_ = core.address;
            ending = watchdog_.check(core, false, ++cycle_);
            // The port's state lags by two cycles.
            if (!ending && i > 2 && (top_.debug_result & (IS_HALTED | IS_BUSY)) == IS_HALTED) {
                ending = "halted";
            }
        }
        out << (ending ? ending : "running") << ' ' << cycle_ << ' ' << pc_ << ' ' << address_
            << ' ';
        write_hex(out, console_);
        console_.clear();
    }

    const History &history() const { return history_; }

  private:
    void tick() {
        for (int level : {1, 0}) {
            top_.clock = level;
            top_.eval();
        }
        if (top_.serial_source_valid) {
            console_.push_back(top_.serial_source_data);
        }
        if (top_.engine_issued) {
            history_.add(top_.engine_function_id, top_.engine_rs1, top_.engine_rs2);
        }
    }

    VerilatedContext context_;
    Vtop top_;
    Watchdog watchdog_;
    History history_;
    std::string console_;
    uint64_t cycle_ = 0;
    uint32_t pc_ = 0, address_ = 0;
};

} // namespace

int main(int count, char **arguments) {
    Soc soc(Options(count, arguments));
    uint64_t first, second;
    for (std::string request; std::cin >> request >> first; std::cout << std::endl) {
        if (request == "run") {
            soc.run(first, std::cout);
        } else if (request == "read") {
            std::cout << soc.access(false, first, 0);
        } else if (request == "history") {
            write_hex(std::cout, soc.history().bytes());
        } else if (std::cin >> second) {
            soc.access(true, first, second);
        }
    }
}
