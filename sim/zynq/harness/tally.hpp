// What the firmware has done so far, and the report of what it did between two moments.
#pragma once

#include <cstdint>
#include <ostream>
#include <vector>

// clang-format off
#define EVENTS(X) \
    X(register_reads) X(register_writes) X(cache_operations) X(barriers) \
    X(dma_sends) X(dma_receives) X(dma_sent_bytes) X(dma_received_bytes) \
    X(pl_transfer_cycles) X(pl_compute_cycles)
// clang-format on

struct Tally {
#define FIELD(name) uint64_t name = 0;
    EVENTS(FIELD)
#undef FIELD
    uint64_t instructions = 0;
    // For each instruction, how much more often it has run than the one before it.
    std::vector<int64_t> steps;

    void count_block(size_t first, size_t length) {
        steps[first]++;
        steps[first + length]--;
        instructions += length;
    }

    // The members of a JSON object.
    void write_since(const Tally &before, uint64_t code_start, std::ostream &out) const {
        out << "\"events\": {\"software_instructions\": " << instructions - before.instructions;
#define WRITE(name) out << ", \"" #name "\": " << name - before.name;
        EVENTS(WRITE)
#undef WRITE
        out << "}, \"costs\": [";
        const char *separator = "";
        int64_t runs = 0;
        for (size_t i = 0; i < steps.size(); i++) {
            runs += steps[i] - before.steps[i];
            if (runs != 0) {
                out << separator << "[" << code_start + 4 * i << ", " << runs << "]";
                separator = ", ";
            }
        }
        out << "]";
    }
};
