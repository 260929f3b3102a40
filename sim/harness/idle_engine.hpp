// Stops the engine's clock while an edge would change nothing, which spares evaluating its logic.
//
// With no reset, and no exchange under way with the CPU or the RAM, the engine heeds no input. If
// one such cycle leaves all its flip-flops and memories as they were, so will all that follow.
// sim/visible_state.py prepares the Verilog.
#pragma once

#include <cstring>
#include <vector>

#include "verilated.h"
#include "verilated_syms.h"

class IdleEngine {
  public:
    // `scope` is null if there is no engine, or if its clock must never stop.
    explicit IdleEngine(const VerilatedScope *scope) {
        if (scope == nullptr) {
            return;
        }
        for (const char *port : {"reset", "cmd_valid", "rsp_valid", "ram_cyc", "ram_ack"}) {
            // Only an engine with a mover has the last two.
            if (const VerilatedVar *found = scope->varFind(port)) {
                activity_.push_back(static_cast<const uint8_t *>(found->datap()));
            }
        }
        skips_edge_ = static_cast<uint8_t *>(scope->varFind("skips_edge")->datap());
        size_t size = 0;
        for (const auto &[name, variable] : *scope->varsp()) {
            state_.push_back({variable.datap(), size, variable.totalSize()});
            size += variable.totalSize();
        }
        before_.resize(size);
    }

    // Call it while the clock is low, before each rising edge.
    void before_edge() {
        if (skips_edge_ == nullptr) {
            return;
        }
        bool is_active = false;
        for (const uint8_t *port : activity_) {
            is_active |= *port;
        }
        if (is_active) {
            quiet_cycles_ = 0;
            next_look_ = FIRST_LOOK;
            is_still_ = false;
        } else if (!is_still_ && ++quiet_cycles_ >= next_look_) {
            look();
        }
        skipped_edges_ += is_still_;
        *skips_edge_ = is_still_;
    }

    uint64_t skipped_edges() const { return skipped_edges_; }

  private:
    // A look costs as much as a few cycles, so it grows rarer while a long command runs.
    static constexpr uint64_t FIRST_LOOK = 48;

    struct Variable {
        const void *bytes;
        size_t offset, size;
    };

    void look() {
        if (quiet_cycles_ == next_look_) {
            for (const Variable &variable : state_) {
                std::memcpy(&before_[variable.offset], variable.bytes, variable.size);
            }
            return;
        }
        next_look_ += next_look_ / 2;
        for (const Variable &variable : state_) {
            if (std::memcmp(&before_[variable.offset], variable.bytes, variable.size) != 0) {
                return;
            }
        }
        is_still_ = true;
    }

    std::vector<const uint8_t *> activity_;
    uint8_t *skips_edge_ = nullptr;
    std::vector<Variable> state_;
    std::vector<uint8_t> before_;
    uint64_t quiet_cycles_ = 0, next_look_ = FIRST_LOOK, skipped_edges_ = 0;
    bool is_still_ = false;
};
