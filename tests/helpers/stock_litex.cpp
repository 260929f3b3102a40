// Prints the UART's output until the program says "done", or gives up.
#include <cstdio>
#include <string>

#include "Vtop.h"

int main() {
    Vtop soc;
    std::string line;
    soc.serial_source_ready = 1;
    for (long cycle = 0; cycle < 60'000'000; cycle++) {
        soc.sys_clk = 0;
        soc.eval();
        if (soc.serial_source_valid && soc.serial_source_data != '\r') {
            const char character = static_cast<char>(soc.serial_source_data);
            std::putchar(character);
            if (character == '\n' && line == "done") {
                return 0;
            }
            line = character == '\n' ? "" : line + character;
        }
        soc.sys_clk = 1;
        soc.eval();
    }
    return 1;
}
