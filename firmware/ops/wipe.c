#include "ops/wipe.h"

#include <stdint.h>

typedef volatile uint32_t __attribute__((may_alias)) word;

static inline word *wipe_blocks(word *at, size_t blocks) {
    for (word *end = at + 8 * blocks; at != end; at += 8) {
        at[0] = 0, at[1] = 0, at[2] = 0, at[3] = 0, at[4] = 0, at[5] = 0, at[6] = 0, at[7] = 0;
    }
    return at;
}

void wipe_words(void *words, size_t length) {
    word *at = wipe_blocks(words, length / 32);
    for (word *end = at + (length % 32 + 3) / 4; at != end; at++) {
        *at = 0;
    }
}

__attribute__((noinline)) void wipe_stack(size_t length) {
    wipe_blocks(__builtin_alloca(length), length / 32);
}

/* An exported library may meet a compiler that lacks the attribute zero_call_used_regs, so RISC-V
 * zeroes its registers in assembly. The reference on the host promises no erasing. */
#if defined(__riscv)
#define ZEROES_REGISTERS
#define ZERO_REGISTERS()                                                                           \
    __asm__ volatile(".irp name, t0, t1, t2, t3, t4, t5, t6, a0, a1, a2, a3, a4, a5, a6, a7\n li " \
                     "\\name, 0\n .endr"                                                           \
                     :                                                                             \
                     :                                                                             \
                     : "t0", "t1", "t2", "t3", "t4", "t5", "t6", "a0", "a1", "a2", "a3", "a4",     \
                       "a5", "a6", "a7", "memory")
#else
/* The empty statement keeps the compiler from dropping a call that seems to do nothing. */
#define ZERO_REGISTERS() __asm__ volatile("")
#ifdef PLATFORM_A53
#define ZEROES_REGISTERS __attribute__((zero_call_used_regs("all")))
#else
#define ZEROES_REGISTERS
#endif
#endif

/* These two are leaves that save no register, so that the array is their whole frame. */
__attribute__((noinline)) void wipe_top_frames(void) {
    word frame[WIPE_TOP_BYTES / 4];
    wipe_blocks(frame, WIPE_TOP_BYTES / 32);
}

__attribute__((noinline)) ZEROES_REGISTERS void wipe_stack_top(void) {
    word frame[WIPE_TOP_BYTES / 4];
    wipe_blocks(frame, WIPE_TOP_BYTES / 32);
    ZERO_REGISTERS();
}

__attribute__((noinline)) ZEROES_REGISTERS void wipe_registers(void) { ZERO_REGISTERS(); }
