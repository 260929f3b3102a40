// The instructions that reached the engine, from which kemsoc.sim.analysis.history explains a
// refusal.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

// These function ids of isa-ext/table.py are released, and so never change.
constexpr uint32_t IN_CALL = 1 << 9;

// put or get
inline bool is_word(uint32_t id) { return (id & ~IN_CALL) == 1 || (id & ~IN_CALL) == 9; }

// The four waits have the funct3 0, and the funct7 from 6 to 9.
inline bool is_wait(uint32_t id) {
    const uint32_t funct7 = (id & ~IN_CALL) / 8;
    return id % 8 == 0 && funct7 >= 6 && funct7 <= 9;
}

class History {
  public:
    // Words of payload, waits and repeats tell nothing new.
    void add(uint32_t function_id, uint32_t rs1, uint32_t rs2) {
        const Entry entry = {function_id, rs1, rs2};
        const bool repeats = !entries_.empty() && entries_.back() == entry;
        if (!is_word(function_id) && !is_wait(function_id) && !repeats && entries_.size() < LIMIT) {
            entries_.push_back(entry);
        }
    }

    std::string_view bytes() const {
        return {reinterpret_cast<const char *>(entries_.data()), entries_.size() * sizeof(Entry)};
    }

  private:
    using Entry = std::array<uint32_t, 3>;
    static constexpr size_t LIMIT = 2'000'000;

    std::vector<Entry> entries_;
};
