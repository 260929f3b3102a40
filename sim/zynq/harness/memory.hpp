// DDR as the DMA sees it, behind a data cache that is as unkind as the architecture allows.
//
// Every line is in the cache all the time: none is written back unasked, and a dropped one is
// fetched again at once. So the DMA reads stale data without a clean, and the CPU without an
// invalidate. A dirty line that is dropped is written back first, as an eviction could have done,
// so a missing clean before a receive shows too. Operations take effect at the next barrier.
#pragma once

#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

class Memory {
  public:
    static constexpr uint64_t LINE = 64;

    Memory(uint64_t base, std::vector<uint8_t> contents)
        : base_(base), cached_(std::move(contents)), fetched_(cached_), ddr_(cached_) {}

    bool holds(uint64_t address) const { return address - base_ < ddr_.size(); }
    uint8_t *cached(uint64_t address) { return &cached_[address - base_]; }
    uint8_t *ddr(uint64_t address) { return &ddr_[address - base_]; }
    const std::vector<uint8_t> &as_the_cpu_sees_it() const { return cached_; }

    void maintain(uint64_t address, bool invalidates) {
        if (holds(address)) {
            pending_.emplace_back((address - base_) & -LINE, invalidates);
        }
    }

    void barrier() {
        for (const auto &[at, invalidates] : pending_) {
            if (std::memcmp(&cached_[at], &fetched_[at], LINE) != 0) {
                std::memcpy(&ddr_[at], &cached_[at], LINE);
            }
            if (invalidates) {
                std::memcpy(&cached_[at], &ddr_[at], LINE);
            }
            std::memcpy(&fetched_[at], &cached_[at], LINE);
        }
        pending_.clear();
    }

  private:
    uint64_t base_;
    std::vector<uint8_t> cached_, fetched_, ddr_;
    std::vector<std::pair<uint64_t, bool>> pending_;
};
