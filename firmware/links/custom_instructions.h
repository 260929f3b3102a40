/* LINK_POST and LINK_CALL as RISC-V custom-0 instructions. They are volatile, so the compiler
 * neither drops nor reorders them. */
#pragma once

#include <stdint.h>

/* With x0 as the destination, later instructions need not wait for the result. */
#define LINK_POST(id, rs1, rs2)                                                                    \
    __asm__ volatile(".insn r 0x0B, %0, %1, x0, %z2, %z3"                                          \
                     :                                                                             \
                     : "i"((id) & 7), "i"((id) >> 3), "rJ"(rs1), "rJ"(rs2))

#define LINK_CALL(id, rs1, rs2)                                                                    \
    __extension__({                                                                                \
        uint32_t link_result;                                                                      \
        __asm__ volatile(".insn r 0x0B, %1, %2, %0, %z3, %z4"                                      \
                         : "=r"(link_result)                                                       \
                         : "i"((id) & 7), "i"((id) >> 3), "rJ"(rs1), "rJ"(rs2));                   \
        link_result;                                                                               \
    })
