/* Sums of products in Z[x]/(x^256 + 1), by a transform modulo a prime that exceeds them.
 *
 * Polynomials are as in poly.h, and a transform is 256 words. A sum is exact if it has at most 6
 * terms and no coefficient beyond SOFT_EXACT_BOUND. Larger ones only make it wrong. Twiddle i is a
 * root of order 512 to the power of i's mirror image.
 */
#pragma once

#include <stdbool.h>

#include "ops/common/compiler.h"

#define SOFT_EXACT_N 256
#define SOFT_EXACT_BOUND 15000000

/* p = 1 + x for an x whose cube is 0 modulo 2^32, so 1 / p is 1 - x + x^2. */
#define SOFT_EXACT_X ((1u << 25) - (1u << 12))
#define SOFT_EXACT_PRIME (1 + SOFT_EXACT_X)
#define SOFT_EXACT_INVERSE (1 - SOFT_EXACT_X + SOFT_EXACT_X * SOFT_EXACT_X)

/* A constant c for Montgomery's reduction: 2^32 c modulo p, centred, and that over p modulo 2^32.
 */
typedef struct {
    uint32_t value, companion;
} soft_exact_factor;

#define SOFT_EXACT_VALUE(c)                                                                        \
    ((uint32_t)((((uint64_t)(c) << 32) + SOFT_EXACT_X / 2) % SOFT_EXACT_PRIME) - SOFT_EXACT_X / 2)
#define SOFT_EXACT_FACTOR(c) {SOFT_EXACT_VALUE(c), SOFT_EXACT_VALUE(c) * SOFT_EXACT_INVERSE}

/* The transform of a, whose coefficients count as signed numbers of `bits` bits. */
void soft_exact_forward(any_u32 *d, const int16_t *a, unsigned bits,
                        const soft_exact_factor *twiddles);

/* d = a * b, plus d if `accumulate`. a and b come from soft_exact_forward. */
void soft_exact_product(any_u32 *d, const any_u32 *a, const any_u32 *b, bool accumulate);

/* The coefficients of a sum of products, modulo 2^16. It leaves `sum` unspecified. */
void soft_exact_inverse(int16_t *d, any_u32 *sum, const soft_exact_factor *twiddles);
