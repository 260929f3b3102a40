/* Kernels for NTRU Prime: the ring x^n - x - 1, modulo 3 and modulo an odd q below 2^14.
 *
 * Storage, alignment, scratch space and constant time are as in poly.h, with 2 <= n <= SOFT_MAX_N.
 * Inputs are any int16_t unless stated. "Centred" is within (q - 1) / 2 of zero. The result d may
 * be an input, except in the products and inversions.
 */
#pragma once

#include <stdbool.h>

#include "ops/common/poly.h"

/* A modulus and its reciprocals: static const soft_prime q = SOFT_PRIME(4591); */
typedef struct {
    uint32_t q;
    uint32_t unit;     /* floor(2^32 / q) */
    uint32_t unit_low; /* the next 32 bits of 2^32 / q, rounded up */
} soft_prime;

#define SOFT_PRIME(q)                                                                              \
    {(q), (uint32_t)((UINT64_MAX / (q) + 1) >> 32), (uint32_t)(UINT64_MAX / (q) + 1)}

/* As SOFT_MUL_LEAF, with the sizes that suit NTRU Prime. */
#define SOFT_PRIME_LEAF(n) ((n) <= 704 ? 11 : (n) <= 768 ? 12 : (n) <= 896 ? 14 : 16)

/* Bytes of scratch space; each is a multiple of 4 and never falls as n grows. The sampler takes
 * SOFT_SAMPLE_SCRATCH. */
#define SOFT_PRIME_MUL_SCRATCH(n) (1092 * SOFT_PRIME_LEAF(n))
#define SOFT_PRIME_INVERT3_SCRATCH(n) (32 * (((n) + 34) / 32))
#define SOFT_PRIME_INVERT_SCRATCH(n) (12 * (n) + 592)

/* d = a * small mod (q, x^n - x - 1), centred, for |a[i]| < 2^14 and |small[i]| <= 3. The fast
 * route needs a q prime to 15 with q * SOFT_PRIME_LEAF(n) <= 88,000; any other takes n^2 steps. */
void soft_prime_mul(int16_t *d, const int16_t *a, const int16_t *small, size_t n,
                    const soft_prime *q, void *scratch);

/* d = a * b mod (3, x^n - x - 1), all ternary. It takes SOFT_PRIME_MUL_SCRATCH too. */
void soft_prime_mul3(int16_t *d, const int16_t *a, const int16_t *b, size_t n, void *scratch);

/* d = 1 / a mod (3, x^n - x - 1), both ternary. Returns 1 if the inverse exists; otherwise 0, and d
 * is ternary but meaningless. */
uint32_t soft_prime_invert3(int16_t *d, const int16_t *a, size_t n, void *scratch);

/* d = 1 / a mod (q, x^n - x - 1), both centred, for a prime q. If a has no inverse, d is centred
 * but meaningless. */
void soft_prime_invert(int16_t *d, const int16_t *a, size_t n, const soft_prime *q, void *scratch);

/* d = a mod q, centred. */
void soft_prime_reduce(int16_t *d, const int16_t *a, size_t n, const soft_prime *q);

/* d[i] = k * a[i] + c, mod 2^16. */
void soft_affine(int16_t *d, const int16_t *a, int16_t k, int16_t c, size_t n);

/* d[i] = floor((k * a[i] + c) / 2^15), mod 2^16. */
void soft_scale_high(int16_t *d, const int16_t *a, int16_t k, int32_t c, size_t n);

/* The number of coefficients that are not zero. */
uint32_t soft_weight(const int16_t *a, size_t n);

/* The samplers read n little-endian 32-bit words w[i] from 4n bytes, which must not overlap d or
 * the scratch space. */

/* Small: d[i] = floor(3 * (w[i] mod 2^30) / 2^30) - 1. */
void soft_sample_small(int16_t *d, size_t n, const uint8_t *in);

/* Short: ternary with `weight` <= n coefficients that are not zero, shuffled by sorting the words
 * as signed or as unsigned numbers. */
void soft_sample_short(int16_t *d, size_t n, const uint8_t *in, size_t weight, bool signed_sort,
                       void *scratch);

/* d[i] = (w[i] mod q) - (q - 1) / 2. */
void soft_sample_uniform(int16_t *d, size_t n, const uint8_t *in, const soft_prime *q);
