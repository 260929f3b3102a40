// The FST trace of a window of cycles. In a build without tracing it does nothing.
#pragma once

#include "core.hpp"
#include "options.hpp"
#include "streams.hpp"

#if VM_TRACE
#include <sys/statvfs.h>

#include <fstream>
#include <iterator>

#include "verilated_fst_c.h"

// Verilator's writer needs a file in which it can seek. That file is made in the current folder,
// and loses its name before it holds any signal's value.
class Waveform {
  public:
    Waveform(VerilatedContext &context, Vtop &top, const Options &options)
        : first_(options.number("trace_first")), end_(options.number("trace_end")) {
        context.traceEverOn(true);
        top.trace(&writer_, 99);
        writer_.set_time_unit("1ns");
        writer_.set_time_resolution("1ns");
        writer_.open(NAME);
        file_.open(NAME, std::ios::binary);
        if (!file_ || unlink(NAME) != 0) {
            fail(errno);
        }
    }

    void sample(uint64_t cycle, bool clock) {
        if (cycle >= first_ && cycle < end_) {
            writer_.dump(10 * cycle + 5 * !clock);
        }
    }

    void finish(Results &results) {
        writer_.close();
        // The writer keeps quiet about writes that fail.
        struct statvfs disk;
        if (statvfs(".", &disk) == 0 && disk.f_blocks != 0 && disk.f_bavail == 0) {
            fail(ENOSPC);
        }
        results.add("trace", std::string(std::istreambuf_iterator<char>(file_), {}));
    }

  private:
    static constexpr const char *NAME = "trace.fst";

    [[noreturn]] static void fail(int number) {
        std::cerr << "error: cannot write the trace: " << std::strerror(number) << "\n";
        std::_Exit(1);
    }

    const uint64_t first_, end_;
    VerilatedFstC writer_;
    std::ifstream file_;
};
#else
struct Waveform {
    Waveform(VerilatedContext &, Vtop &, const Options &) {}
    void sample(uint64_t, bool) {}
    void finish(Results &) {}
};
#endif
