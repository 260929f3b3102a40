/* The cycles of a few accesses to RAM, each timed when its code is in the cache already. */
#include <stdio.h>

#include "platforms/platform.h"

static volatile uint32_t words[24] __attribute__((aligned(32))), other_line;

static inline uint32_t now(void) {
    uint32_t cycles;
    __asm__ volatile("csrr %0, mcycle" : "=r"(cycles) : : "memory");
    return cycles;
}

static void load_one_line(void) { (void)words[0], (void)words[7]; }

static void load_two_lines(void) { (void)words[0], (void)words[8]; }

static void store_four_and_load(void) {
    words[0] = 0, words[1] = 0, words[2] = 0, words[3] = 0;
    (void)words[16];
}

static void (*const ACCESSES[])(void) = {load_one_line, load_two_lines, store_four_and_load};

static __attribute__((noipa)) uint32_t timed(void (*access)(void)) {
    platform_flush_data_cache();
    /* This load waits for the flush, and for the stores that came before. */
    (void)other_line;
    __asm__ volatile(".rept 8; nop; .endr");
    const uint32_t start = now();
    access();
    return now() - start;
}

int main(void) {
    for (unsigned i = 0; i < sizeof ACCESSES / sizeof *ACCESSES; i++) {
        timed(ACCESSES[i]);
        printf("%lu\n", (unsigned long)timed(ACCESSES[i]));
    }
    return 0;
}
