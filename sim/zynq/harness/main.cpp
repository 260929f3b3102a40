// Run AArch64 firmware in Unicorn, against the Verilated logic if there is any.
// kemsoc.sim.zynq.runner sends the RAM, and reads the results, by the pipes of streams.hpp.
//
// As a rule the CPU takes no time: the logic runs only while the CPU waits for it, and the cycle
// counter counts instructions. With `timed`, everything takes the time that the options give it.
#include <unicorn/unicorn.h>

#include <algorithm>
#include <iostream>
#include <iterator>
#include <optional>
#include <sstream>

#include "logic.hpp"
#include "streams.hpp"
#include "tally.hpp"

namespace {

constexpr uint32_t DSB = 0xD503309F, DSB_MASK = 0xFFFFF0FF;
constexpr uint32_t READ_CYCLES = 0xD53B9D00, READ_INSTRUCTIONS = 0xD53BE800, REGISTER_MASK = 31;
constexpr uint64_t UART_DATA = 0x30, CONSOLE_LIMIT = 1 << 20;
constexpr uint8_t UNUSED_STACK = 0xC5;

void check(uc_err error) {
    if (error != UC_ERR_OK) {
        throw std::runtime_error(uc_strerror(error));
    }
}

std::vector<uint8_t> initial_ram(const Options &options) {
    std::vector<uint8_t> bytes(options.number("ram_bytes"));
    read_ram(bytes.data(), bytes.size());
    return bytes;
}

class Machine {
  public:
    explicit Machine(const Options &options)
        : options_(options), memory_(base_, initial_ram(options)) {
        if (options.has("library")) {
            logic_.emplace(options, memory_);
        }
        tally_.steps.resize((code_end_ - base_) / 4 + 1);
        at_reset_ = tally_;
        check(uc_open(UC_ARCH_ARM64, UC_MODE_ARM, &cpu_));
        check(uc_ctl_set_cpu_model(cpu_, UC_CPU_ARM64_A53));
        // Unicorn starts at EL1, without the bits by which the levels above make that 64-bit.
        set_bit({1, 1, 3, 6, 0, 0}, 10); // SCR_EL3.RW
        set_bit({1, 1, 3, 4, 0, 0}, 31); // HCR_EL2.RW
        map_memory();
        add_hooks();
    }

    int run() {
        const uc_err error = uc_emu_start(cpu_, base_, 0, 0, 0);
        end("trap", uc_strerror(error));
        const auto &ram = memory_.as_the_cpu_sees_it();
        results_.add("ram", ram.data(), ram.size());
        results_.add("console", console_);
        if (options_.has("inspect")) {
            results_.add("ddr", memory_.ddr(base_), ram.size());
        }
        if (logic_) {
            results_.add("history", logic_->history().bytes());
        }

        uc_arm64_cp_reg control = {1, 0, 3, 0, 0, 0}; // SCTLR_EL1
        check(uc_reg_read(cpu_, UC_ARM64_REG_CP_REG, &control));
        std::ostringstream report;
        report << "{\"ending\": \"" << ending_ << "\", \"detail\": \"" << detail_
               << "\", \"pc\": " << block_ << ", \"address\": " << address_
               << ", \"status\": " << static_cast<int32_t>(read(UC_ARM64_REG_X0))
               << ", \"engine_status\": " << static_cast<uint32_t>(read(UC_ARM64_REG_X1))
               << ", \"system_control\": " << control.val
               << ", \"residue\": " << (logic_ ? logic_->residue() : 0) << ", \"profiles\": [{";
        tally_.write_since(at_reset_, base_, report);
        report << ", \"stack_bytes\": 0, \"fingerprint\": 0}" << calls_.str() << "]}\n";
        results_.add("report", report.str());
        return results_.finish();
    }

  private:
    // A member function as one of Unicorn's callbacks, whose last argument is the machine.
    template <auto method, typename... Arguments>
    static auto call(uc_engine *, Arguments... arguments, void *machine) {
        return (static_cast<Machine *>(machine)->*method)(arguments...);
    }

    template <typename Callback, typename... Extra>
    void hook(int type, Callback *callback, uint64_t first, uint64_t last, Extra... extra) {
        uc_hook handle;
        check(uc_hook_add(cpu_, &handle, type, reinterpret_cast<void *>(callback), this, first,
                          last, extra...));
    }

    void set_bit(uc_arm64_cp_reg system_register, unsigned bit) {
        check(uc_reg_read(cpu_, UC_ARM64_REG_CP_REG, &system_register));
        system_register.val |= 1ull << bit;
        check(uc_reg_write(cpu_, UC_ARM64_REG_CP_REG, &system_register));
    }

    uint64_t read(int name) {
        uint64_t value = 0;
        uc_reg_read(cpu_, name, &value);
        return value;
    }

    uint32_t instruction_at(uint64_t address) {
        uint32_t word;
        std::memcpy(&word, memory_.cached(address), 4);
        return word;
    }

    // Nothing is mapped below the stack, so an overflow ends the run.
    void map_memory() {
        const auto map = [&](uint64_t first, uint64_t end, uint32_t rights) {
            if (first != end) {
                check(uc_mem_map_ptr(cpu_, first, end - first, rights, memory_.cached(first)));
            }
        };
        const uint64_t data_start = options_.number("data_start");
        map(base_, data_start, UC_PROT_READ | UC_PROT_EXEC);
        map(data_start, options_.number("data_end"), UC_PROT_READ | UC_PROT_WRITE);
        map(stack_limit_, options_.number("stack_top"), UC_PROT_READ | UC_PROT_WRITE);
        check(uc_mmio_map(cpu_, options_.number("uart"), 4096,
                          call<&Machine::read_uart, uint64_t, unsigned>, this,
                          call<&Machine::write_uart, uint64_t, unsigned, uint64_t>, this));
        if (logic_) {
            check(uc_mmio_map(cpu_, logic_base_, options_.number("logic_bytes"),
                              call<&Machine::read_logic, uint64_t, unsigned>, this,
                              call<&Machine::write_logic, uint64_t, unsigned, uint64_t>, this));
        }
    }

    void add_hooks() {
        using System = const uc_arm64_cp_reg *;
        hook(UC_HOOK_BLOCK, &call<&Machine::on_block, uint64_t, uint32_t>, 1, 0);
        hook(UC_HOOK_INTR, &call<&Machine::on_exception, uint32_t>, 1, 0);
        hook(UC_HOOK_MEM_INVALID,
             &call<&Machine::on_bad_access, uc_mem_type, uint64_t, int, int64_t>, 1, 0);
        hook(UC_HOOK_INSN, &call<&Machine::on_system, uc_arm64_reg, System>, 1, 0,
             UC_ARM64_INS_SYS);
        for (uint64_t at = base_; at < code_end_; at += 4) {
            const uint32_t word = instruction_at(at), less_register = word & ~REGISTER_MASK;
            if ((word & DSB_MASK) == DSB) {
                hook(UC_HOOK_CODE, &call<&Machine::on_barrier, uint64_t, uint32_t>, at, at);
            } else if (less_register == READ_CYCLES || less_register == READ_INSTRUCTIONS) {
                // Unicorn has no counters, so the next instruction finds the value put in place.
                hook(UC_HOOK_CODE, &call<&Machine::after_counter, uint64_t, uint32_t>, at + 4,
                     at + 4);
            }
        }
    }

    void end(const char *ending, const std::string &detail = "") {
        if (ending_.empty()) {
            ending_ = ending;
            detail_ = detail;
            uc_emu_stop(cpu_);
        }
    }

    void on_block(uint64_t address, uint32_t size) {
        if (address < base_ || address + size > code_end_) {
            address_ = address;
            return end("jump");
        }
        results_.exit_if_abandoned();
        block_ = address;
        block_end_ = address + size;
        if (address == halt_) {
            return end("exit");
        } else if (address == call_starts_) {
            start_call();
        } else if (address == call_ends_) {
            end_call();
        }
        tally_.count_block((address - base_) / 4, size / 4);
        fingerprint_ = (fingerprint_ ^ address) * 0x100000001B3;
        if (tally_.instructions + tally_.pl_transfer_cycles + tally_.pl_compute_cycles > limit_) {
            end("limit");
        }
    }

    void start_call() {
        at_call_ = tally_;
        fingerprint_ = 0;
        call_stack_ = read(UC_ARM64_REG_SP);
        std::fill(memory_.cached(stack_limit_), memory_.cached(call_stack_), UNUSED_STACK);
    }

    void end_call() {
        const uint8_t *const top = memory_.cached(call_stack_);
        const uint8_t *const deepest = std::find_if<const uint8_t *>(
            memory_.cached(stack_limit_), top, [](uint8_t byte) { return byte != UNUSED_STACK; });
        calls_ << ", {";
        tally_.write_since(at_call_, base_, calls_);
        calls_ << ", \"stack_bytes\": " << (top - deepest + 15) / 16 * 16
               << ", \"fingerprint\": " << fingerprint_ << "}";
    }

    void on_exception(uint32_t number) { end("trap", std::to_string(number)); }

    bool on_bad_access(uc_mem_type type, uint64_t address, int, int64_t) {
        address_ = address;
        const bool is_fetch = type == UC_MEM_FETCH_UNMAPPED || type == UC_MEM_FETCH_PROT;
        end(is_fetch                                                                 ? "jump"
            : type == UC_MEM_WRITE_PROT                                              ? "overwrite"
            : read(UC_ARM64_REG_SP) < stack_limit_ || stack_limit_ - address <= 4096 ? "stack"
                                                                                     : "address");
        return false;
    }

    // dc ivac, dc cvac and dc civac.
    uint32_t on_system(uc_arm64_reg, const uc_arm64_cp_reg *operation) {
        const unsigned kind = operation->crm;
        if (operation->crn == 7 && operation->op2 == 1 && (kind == 6 || kind == 10 || kind == 14)) {
            memory_.maintain(operation->val, kind != 10);
            tally_.cache_operations++;
        }
        return false;
    }

    void on_barrier(uint64_t, uint32_t) {
        memory_.barrier();
        tally_.barriers++;
    }

    void after_counter(uint64_t address, uint32_t) {
        const uint32_t word = instruction_at(address - 4), number = word & REGISTER_MASK;
        const uint64_t instructions = tally_.instructions - (block_end_ - address) / 4;
        const bool wants_time = timed_ && (word & ~REGISTER_MASK) == READ_CYCLES;
        const uint64_t value = wants_time ? now(instructions) / cpu_period_ : instructions;
        const int names[] = {UC_ARM64_REG_X29, UC_ARM64_REG_X30, UC_ARM64_REG_XZR};
        uc_reg_write(cpu_, number < 29 ? UC_ARM64_REG_X0 + number : names[number - 29], &value);
    }

    // In picoseconds, when timed.
    double now(uint64_t instructions) const {
        return instructions * instruction_time_ + tally_.register_reads * read_time_ +
               tally_.register_writes * write_time_ + tally_.cache_operations * line_time_ +
               tally_.barriers * barrier_time_ + (logic_ ? logic_->waited : 0) * bus_period_;
    }

    uint64_t read_uart(uint64_t, unsigned) { return 0; }

    void write_uart(uint64_t offset, unsigned, uint64_t value) {
        if (offset == UART_DATA && console_.size() < CONSOLE_LIMIT) {
            console_ += static_cast<char>(value);
        }
    }

    uint64_t read_logic(uint64_t offset, unsigned size) {
        // Polling takes as long as the transfer, however fast the CPU, so it counts as one read.
        // One that outlasts the firmware's patience has stalled, and is left to the firmware.
        const bool polls = offset == send_ + status_ || offset == receive_ + status_;
        if (polls && !timed_ && !has_stalled_) {
            has_stalled_ = !logic_->finish(offset == receive_ + status_, patience_);
        }
        const uint32_t data = access(offset, false, 0, size);
        tally_.register_reads++;
        return data >> 8 * (offset % 4);
    }

    void write_logic(uint64_t offset, unsigned size, uint64_t value) {
        access(offset, true, value, size);
        tally_.register_writes++;
        if (offset == send_ + length_) {
            tally_.dma_sends++;
            tally_.dma_sent_bytes += value;
        } else if (offset == receive_ + length_) {
            tally_.dma_receives++;
            tally_.dma_received_bytes += value;
        } else if (offset == patience_register_) {
            patience_ = value;
        }
    }

    uint32_t access(uint64_t offset, bool stores, uint32_t value, unsigned size) {
        if (!ending_.empty()) {
            return 0;
        }
        if (timed_) {
            logic_->run_until(now(tally_.instructions));
        }
        const auto answer = logic_->access(offset, stores, value, ((1 << size) - 1) & 15);
        tally_.pl_compute_cycles = logic_->computed;
        tally_.pl_transfer_cycles = logic_->waited - logic_->computed;
        if (!logic_->port.violation.empty()) {
            end("protocol", logic_->port.violation);
        } else if (answer.response != 0) {
            address_ = logic_base_ + offset;
            end(answer.response == 3 ? "address" : stores && size < 4 ? "narrow" : "silent");
        }
        return answer.data;
    }

    double time_of(const char *name) const { return timed_ ? std::stod(options_.text(name)) : 0; }

    const Options &options_;
    const uint64_t base_ = options_.number("code_start"), code_end_ = options_.number("code_end");
    const uint64_t halt_ = options_.number("halt"), stack_limit_ = options_.number("stack_limit");
    const uint64_t call_starts_ = options_.number("call_starts");
    const uint64_t call_ends_ = options_.number("call_ends"), limit_ = options_.number("limit");
    const uint64_t logic_base_ = options_.number("logic_base");
    const uint64_t send_ = options_.number("send"), receive_ = options_.number("receive");
    const uint64_t status_ = options_.number("status"), length_ = options_.number("length");
    const uint64_t patience_register_ = options_.number("patience_register");
    const bool timed_ = options_.has("timed");
    const double cpu_period_ = time_of("cpu_period"), bus_period_ = time_of("bus_period");
    const double instruction_time_ = time_of("instruction_time");
    const double read_time_ = time_of("read_time"), write_time_ = time_of("write_time");
    const double line_time_ = time_of("line_time"), barrier_time_ = time_of("barrier_time");

    Results results_;
    Memory memory_;
    std::optional<Logic> logic_;
    uc_engine *cpu_;
    Tally tally_, at_reset_, at_call_;
    uint64_t patience_ = options_.number("patience");
    uint64_t block_ = 0, block_end_ = 0, address_ = 0, call_stack_ = 0, fingerprint_ = 0;
    bool has_stalled_ = false;
    std::string ending_, detail_, console_;
    std::ostringstream calls_;
};

} // namespace

int main(int count, char **arguments) {
    try {
        const Options options(count, arguments);
        return Machine(options).run();
    } catch (const std::exception &error) {
        std::cerr << "error: " << error.what() << "\n";
        return 1;
    }
}
