// The harness's two pipes to kemsoc.sim.streams. The RAM and all that follows from it may be
// secret, so none of it passes through a named file, which a killed process would leave behind.
#pragma once

#include <poll.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <string>
#include <string_view>

// Standard input starts with a length on a line of its own, and that many bytes. The rest is zero.
inline void read_ram(void *ram, size_t size) {
    size_t length = 0;
    std::cin >> length;
    std::memset(ram, 0, size);
    if (length > size || !std::cin.ignore().read(static_cast<char *>(ram), length)) {
        std::cerr << "error: the RAM's contents did not arrive\n";
        std::exit(1);
    }
}

// Standard output is a row of sections: a line with a name and a length, then that many bytes.
class Results {
  public:
    // Whatever Verilator prints from now on goes to standard error.
    Results() : out_(fdopen(dup(STDOUT_FILENO), "wb")) { dup2(STDERR_FILENO, STDOUT_FILENO); }

    void add(const char *name, const void *bytes, size_t length) {
        std::fprintf(out_, "%s %zu\n", name, length);
        std::fwrite(bytes, 1, length, out_);
    }

    void add(const char *name, std::string_view text) { add(name, text.data(), text.size()); }

    // Call it at every step. A run whose command was killed would hold its secrets for hours.
    void exit_if_abandoned() {
        if (++steps_ % STEPS_BETWEEN_POLLS == 0) {
            pollfd pipe = {fileno(out_), POLLOUT, 0};
            if (poll(&pipe, 1, 0) == 1 && (pipe.revents & (POLLERR | POLLHUP))) {
                std::_Exit(1);
            }
        }
    }

    // The program's exit status.
    int finish() { return std::fflush(out_) != 0 || std::ferror(out_); }

  private:
    static constexpr unsigned STEPS_BETWEEN_POLLS = 1 << 16;

    FILE *const out_;
    unsigned steps_ = 0;
};
