// Every flip-flop and memory that sim/visible_state.py marks, one per line in hexadecimal.
#pragma once

#include <string>

#include "verilated.h"
#include "verilated_syms.h"

inline std::string state_of(VerilatedContext &context) {
    constexpr char DIGITS[] = "0123456789abcdef";
    std::string text;
    for (const auto &[scope_name, scope] : *context.scopeNameMap()) {
        if (scope->varsp() == nullptr) {
            continue;
        }
        for (const auto &[name, variable] : *scope->varsp()) {
            text += std::string(scope_name) + '.' + name + ' ';
            const auto *bytes = static_cast<const unsigned char *>(variable.datap());
            for (size_t i = 0; i < variable.totalSize(); i++) {
                text += {DIGITS[bytes[i] >> 4], DIGITS[bytes[i] & 15]};
            }
            text += '\n';
        }
    }
    return text;
}
