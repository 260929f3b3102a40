// Runs the SoC on the RAM image in ram.bin until the firmware ends or fails. It leaves the final
// ram.bin, uart.txt and report.json in the current folder, and on request commands.txt, trace.fst,
// state.txt and the files of timeline.hpp.
#include <fstream>
#include <optional>
#include <vector>

#include "inspect.hpp"
#include "options.hpp"
#include "profile.hpp"
#include "timeline.hpp"
#include "watchdog.hpp"
#if VM_TRACE
#include "verilated_fst_c.h"
#endif

namespace {

constexpr int RESET_CYCLES = 4;
constexpr size_t CONSOLE_LIMIT = 1 << 20;

// Drives the clock, and records the cycles that lie in the trace window.
class Clock {
  public:
    Clock(VerilatedContext &context, Vtop &top, const Options &options) : top_(top) {
#if VM_TRACE
        first_ = options.number("trace_first");
        end_ = options.number("trace_end");
        context.traceEverOn(true);
        top.trace(&trace_, 99);
        trace_.set_time_unit("1ns");
        trace_.set_time_resolution("1ns");
        trace_.open("trace.fst");
#else
        (void)context, (void)options;
#endif
    }

    void tick(uint64_t cycle, bool visible = true) {
        for (int level : {1, 0}) {
            top_.clock = level;
            top_.eval();
#if VM_TRACE
            if (visible && cycle >= first_ && cycle < end_) {
                trace_.dump(10 * cycle + 5 * !level);
            }
#else
            (void)cycle, (void)visible;
#endif
        }
    }

    void reset() {
        top_.reset = 1;
        top_.eval();
        for (int i = 0; i < RESET_CYCLES; i++) {
            tick(0, false);
        }
        top_.reset = 0;
    }

  private:
    Vtop &top_;
#if VM_TRACE
    VerilatedFstC trace_;
    uint64_t first_, end_;
#endif
};

// Follows the engine's port, where at most one instruction is unanswered.
class EnginePort {
  public:
    explicit EnginePort(uint64_t log_limit) : lines_left_(log_limit) {
        if (log_limit != 0) {
            log_.open("commands.txt");
        }
    }

    bool stalls(const Vtop &top) const { return unanswered_ && !top.engine_answering; }

    void step(const Vtop &top, uint64_t cycle) {
        if (top.engine_answered) {
            unanswered_ = false;
            if (lines_left_ != 0) {
                lines_left_--;
                log_ << issued_at_ << ' ' << cycle << ' ' << function_id_ << ' ' << rs1_ << ' '
                     << rs2_ << ' ' << top.engine_result << '\n';
            }
        }
        if (top.engine_issued) {
            unanswered_ = true;
            issued_at_ = cycle;
            function_id_ = top.engine_function_id;
            rs1_ = top.engine_rs1;
            rs2_ = top.engine_rs2;
        }
    }

  private:
    std::ofstream log_;
    uint64_t lines_left_;
    bool unanswered_ = false;
    uint64_t issued_at_ = 0;
    uint32_t function_id_ = 0, rs1_ = 0, rs2_ = 0;
};

} // namespace

int main(int count, char **arguments) {
    const Options options(count, arguments);
    VerilatedContext context;
    Vtop top(&context);
    Clock clock(context, top, options);
    Watchdog watchdog(options);
    EnginePort engine(options.number("log_limit"));

    auto &ram = top.rootp->soc__DOT__main_ram;
    char *const ram_bytes = reinterpret_cast<char *>(&ram[0]);
    top.serial_source_ready = 1;
    clock.reset();
    std::ifstream("ram.bin", std::ios::binary).read(ram_bytes, sizeof ram);

    const uint32_t code_start = options.number("code_start"), code_end = options.number("code_end");
    const uint32_t call_starts = options.number("call_starts");
    const uint32_t call_ends = options.number("call_ends");
    const uint32_t trap_entry = options.number("trap_entry");
    const uint64_t reset_at = options.has("reset_at") ? options.number("reset_at") : UINT64_MAX;
    Profile whole(code_start, code_end, options.number("stack_top"));
    std::optional<Profile> call;
    std::vector<Profile> calls;
    std::optional<Timeline> timeline;
    if (options.has("timeline")) {
        timeline.emplace(options);
    }
    std::string console;
    uint32_t pc = code_start, pc_before_trap = code_start;

    uint64_t cycle = 0;
    const char *ending = nullptr;
    while (true) {
        if (cycle == reset_at) {
            clock.reset();
        }
        clock.tick(cycle++);
        const CoreState core(top);
        const bool engine_stalls = engine.stalls(top);
        engine.step(top, cycle - 1);
        whole.step(core, engine_stalls);
        if (call) {
            call->step(core, engine_stalls);
            call->count_work(top);
            if (timeline) {
                timeline->step(top, core);
            }
        }
        if (top.serial_source_valid && console.size() < CONSOLE_LIMIT) {
            console.push_back(top.serial_source_data);
        }
        if (core.retires) {
            // A jump out of the code is blamed on the last instruction inside it.
            if (core.pc == trap_entry) {
                pc_before_trap = pc;
            }
            pc = core.pc;
            if (pc == call_starts) {
                call.emplace(code_start, code_end, core.registers[STACK_POINTER]);
            } else if (pc == call_ends && call) {
                calls.push_back(*call);
                call.reset();
            }
        }
        if ((ending = watchdog.check(core, engine_stalls, cycle))) {
            break;
        }
    }

    const CoreState core(top);
    std::ofstream report("report.json");
    report << "{\"ending\": \"" << ending << "\", \"cycles\": " << cycle << ", \"pc\": " << pc
           << ", \"pc_before_trap\": " << pc_before_trap << ", \"address\": " << core.address
           << ", \"registers\": [0";
    for (int i = 1; i < 32; i++) {
        report << ", " << core.registers[i];
    }
    report << "], \"profiles\": [";
    whole.write_json(report);
    for (const Profile &profile : calls) {
        profile.write_json(report << ", ");
    }
    report << "]}\n";
    std::ofstream("uart.txt", std::ios::binary) << console;
    std::ofstream("ram.bin", std::ios::binary).write(ram_bytes, sizeof ram);
    if (options.has("inspect")) {
        write_state(context, "state.txt");
    }
    top.final();
    return report.flush() ? 0 : 1;
}
