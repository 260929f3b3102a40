/* What the kernels ask of GCC or Clang beyond C11. */
#pragma once

#include <stdint.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "lanes within a word are little-endian");

/* Views of scratch space and of packed coefficients, whatever type their owner declared. */
typedef uint8_t __attribute__((may_alias)) any_u8;
typedef uint16_t __attribute__((may_alias)) any_u16;
typedef int16_t __attribute__((may_alias)) any_i16;
typedef uint32_t __attribute__((may_alias)) any_u32;

/* A template: each caller gets a copy with its constant arguments folded in. */
#define INLINE static inline __attribute__((always_inline))

/* Keeps a function's registers and stack frame apart from its caller's. */
#define NOINLINE static __attribute__((noinline))

/* Unrolls a loop of constant length, so that the arrays it indexes live in registers. */
#define UNROLL _Pragma("GCC unroll 32")

/* Hides a value from the optimiser. A secret mask then cannot become a branch, and a product with
 * a constant stays one multiplication instead of a slower chain of shifts. */
INLINE uint32_t opaque(uint32_t x) {
    __asm__("" : "+r"(x));
    return x;
}

/* Makes the compiler compute x by this point, and move no instruction across it. GCC otherwise
 * hoists every load and product of an unrolled block to the top and spills them. */
INLINE uint32_t pinned(uint32_t x) {
    __asm__ volatile("" : : "r"(x));
    return x;
}

/* Makes the compiler compute a whole array by this point, in whatever order suits the pipeline. */
INLINE void settle(const uint32_t *x, int count) {
    UNROLL for (int i = 0; i < count; i++) pinned(x[i]);
}

/* No load or store moves across this point, and memory is read afresh after it. */
INLINE void fence(void) { __asm__ volatile("" : : : "memory"); }

/* All ones if the low bit of x is set, else 0. */
INLINE uint32_t mask_of(uint32_t x) { return opaque(0u - (x & 1)); }

/* All ones if a < b, for numbers below 2^31. */
INLINE uint32_t mask_below(uint32_t a, uint32_t b) {
    return opaque((uint32_t)((int32_t)(a - b) >> 31));
}

/* All ones if a = b, for numbers below 2^31. */
INLINE uint32_t mask_equal(uint32_t a, uint32_t b) { return mask_below(opaque(a) ^ b, 1); }

/* The high word of a product, which takes one instruction. */
INLINE uint32_t high_half(uint32_t x, uint32_t y) { return (uint32_t)((uint64_t)x * y >> 32); }
