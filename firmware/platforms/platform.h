/* What firmware can ask of the machine. Text goes out through printf and puts. */
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Clock cycles since reset. */
uint64_t platform_cycles(void);

/* Call function(a, b, c) with cold caches, store its cycles modulo 2^32, and return its result.
 * The simulator keeps a separate profile of each such call. The A53's caches stay as they are. */
int platform_measure(const void *a, const void *b, const void *c, void (*function)(void),
                     uint32_t *cycles);

void platform_write_character(char character);

#ifndef __aarch64__
/* Unmask these interrupt lines and mask the rest, leaving the custom instructions enabled. */
void platform_set_interrupt_mask(uint32_t lines);

/* Forget the data cache's lines. It writes through, so nothing is lost. */
static inline void platform_flush_data_cache(void) {
    __asm__ volatile(".word 0x500F" ::: "memory");
}
#endif

#ifdef __cplusplus
}
#endif
