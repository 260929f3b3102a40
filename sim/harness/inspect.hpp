// Writes out every signal and memory that Verilator made public, one per line in hexadecimal.
#pragma once

#include <cstdio>

#include "verilated.h"
#include "verilated_syms.h"

inline void write_state(VerilatedContext &context, const char *path) {
    FILE *out = std::fopen(path, "w");
    for (const auto &[scope_name, scope] : *context.scopeNameMap()) {
        if (scope->varsp() == nullptr) {
            continue;
        }
        for (const auto &[name, variable] : *scope->varsp()) {
            std::fprintf(out, "%s.%s ", scope_name, name);
            const auto *bytes = static_cast<const unsigned char *>(variable.datap());
            for (size_t i = 0; i < variable.totalSize(); i++) {
                std::fprintf(out, "%02x", bytes[i]);
            }
            std::fputc('\n', out);
        }
    }
    std::fclose(out);
}
