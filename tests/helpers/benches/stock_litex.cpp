// Prints the UART's output until the program says "done", or gives up.
//
// Given a number of cycles, it gives up after those. Once the program has said "ready", it types a
// character every so often, and at the end it prints how many the UART took. Any beyond its FIFO's
// 16 are the work of interrupts.
#include <cstdio>
#include <cstdlib>
#include <string>

#include "Vtop.h"

constexpr long CYCLES_PER_CHARACTER = 4999;

int main(int count, char **arguments) {
    bool types = false;
    const long most_cycles = count > 1 ? std::atol(arguments[1]) : 60'000'000;
    Vtop soc;
    std::string line;
    long typed = 0;
    soc.serial_source_ready = 1;
    for (long cycle = 1; cycle < most_cycles; cycle++) {
        soc.sys_clk = 0;
        soc.serial_sink_valid = types && cycle % CYCLES_PER_CHARACTER == 0;
        soc.eval();
        typed += soc.serial_sink_valid && soc.serial_sink_ready;
        if (soc.serial_source_valid && soc.serial_source_data != '\r') {
            const char character = static_cast<char>(soc.serial_source_data);
            std::putchar(character);
            if (character == '\n' && line == "done") {
                if (types) {
                    std::printf("%ld\n", typed);
                }
                return 0;
            }
            types = types || (character == '\n' && line == "ready");
            line = character == '\n' ? "" : line + character;
        }
        soc.sys_clk = 1;
        soc.eval();
    }
    return 1;
}
