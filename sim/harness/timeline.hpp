// All that an observer of timing and addresses could see in each cycle of the measured calls.
#pragma once

#include <sstream>

#include "core.hpp"
#include "options.hpp"
#include "probes.hpp"
#include "streams.hpp"

// Runs are too long to write out, so `timeline` has a running hash for each stretch of cycles.
// The cycles of one chosen stretch go to `cycles`, in the order of
// kemsoc.sim.analysis.timeline.Cycle.
class Timeline {
  public:
    explicit Timeline(const Options &options)
        : stretch_(options.number("stretch_cycles")), chosen_(options.number("timeline")) {}

    void finish(Results &results) {
        hashes_ << hash_ << '\n';
        results.add("timeline", hashes_.str());
        results.add("cycles", cycles_.str());
    }

    void step(const Vtop &top, const CoreState &core) {
        const bool accesses = core.retires && (core.loads() || core.stores());
        const uint64_t seen[] = {
            core.retires ? core.pc : 0, accesses ? core.address : 0,
            ram_address(top)[0],        top.engine_issued ? 1u + top.engine_function_id : 0,
            digest(busy_units(top)),    digest(register_addresses(top)),
        };
        for (const uint64_t value : seen) {
            hash_ = mixed(hash_, value);
        }
        if (cycle_ / stretch_ == chosen_) {
            for (const uint64_t value : seen) {
                cycles_ << value << ' ';
            }
            cycles_ << '\n';
        }
        if (++cycle_ % stretch_ == 0) {
            hashes_ << hash_ << '\n';
        }
    }

  private:
    // The shift folds high bits down, which a product alone never does.
    static uint64_t mixed(uint64_t hash, uint64_t value) {
        return (hash ^ value ^ hash >> 32) * 0x9E3779B97F4A7C15;
    }

    // One number for any count of parts. It is 0 if they all are, and changes if any one does.
    template <typename Parts> static uint64_t digest(const Parts &parts) {
        uint64_t hash = 0;
        for (const uint32_t part : parts) {
            hash = mixed(hash, part);
        }
        return hash;
    }

    const uint64_t stretch_, chosen_;
    std::ostringstream hashes_, cycles_;
    uint64_t cycle_ = 0, hash_ = 1;
};
