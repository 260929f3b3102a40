// Main RAM behind the mover's Wishbone port, for an engine that has one.
#pragma once

#include <fstream>
#include <vector>

#include "engine.hpp"

class BenchRam {
  public:
    static constexpr uint32_t FIRST = 0x40000000;

    BenchRam() {
        std::ifstream file("ram.bin", std::ios::binary | std::ios::ate);
        words_.resize(file.tellg() / sizeof(uint32_t));
        file.seekg(0).read(bytes(), size());
    }

    // The file ends with the number of words that were written.
    void save() {
        words_.push_back(written_);
        std::ofstream("ram.bin", std::ios::binary).write(bytes(), size());
    }

    // Call it before each edge.
    void serve(Engine &top, bool is_willing) {
        top.ram_first = FIRST, top.ram_end = FIRST + size();
        top.ram_ack = top.ram_cyc && top.ram_stb && is_willing && !top.reset;
        top.ram_dat_r = 0;
        if (top.ram_ack) {
            uint32_t &word = words_.at(top.ram_adr - FIRST / 4);
            top.ram_dat_r = word;
            for (unsigned lane = 0; lane < 4 && top.ram_we; lane++) {
                const uint32_t mask = (top.ram_sel >> lane & 1) * 0xFFu << 8 * lane;
                word = (word & ~mask) | (top.ram_dat_w & mask);
            }
            written_ += top.ram_we;
        }
    }

  private:
    char *bytes() { return reinterpret_cast<char *>(words_.data()); }
    size_t size() const { return words_.size() * sizeof(uint32_t); }

    std::vector<uint32_t> words_;
    uint32_t written_ = 0;
};
