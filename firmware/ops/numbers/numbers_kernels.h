/* Long numbers in software: arrays of 32-bit words, lowest first, a multiple of 8 long. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint32_t *value;
    size_t words;
    uint32_t inverse; /* -1 / m modulo 2^32 */
} long_modulus;

/* 1 if a < b, else 0. */
uint32_t long_is_below(const uint32_t *a, const uint32_t *b, size_t words);

/* Subtract m if x, with the bit `top` above its words, is m or more. */
void long_reduce_once(uint32_t *x, uint32_t top, const long_modulus *m);

/* The product has twice the words, and lies apart from its factors. */
void soft_long_multiply(uint32_t *product, const uint32_t *a, const uint32_t *b, size_t words);
void soft_long_square(uint32_t *product, const uint32_t *a, size_t words);

/* Montgomery's reduction, which destroys `product`. d is congruent to product / 2^(32 words) and
 * fits its words, but may exceed m. */
void soft_long_reduce(uint32_t *d, uint32_t *product, const long_modulus *m);

/* d = entry `index` of a table of at most 32, all of which are read. */
void soft_long_look_up(uint32_t *d, const uint32_t *table, size_t words, unsigned entries,
                       uint32_t index);
