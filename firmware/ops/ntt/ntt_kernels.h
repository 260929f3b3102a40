/* Kernels for Kyber, ML-KEM and NewHope: the ring x^n + 1 modulo a prime q below 13,107.
 *
 * A polynomial is a 4-byte aligned array of n unsigned 16-bit coefficients, where 64 divides n.
 * Each is any number that is congruent to the true one, unless a bound is stated. The result d may
 * be an input unless stated. Byte buffers and constant time are as in poly.h.
 */
#pragma once

#include "ops/prime/prime_kernels.h"

/* A factor c as the fraction c / q, in 32 bits and rounded up. */
#define SOFT_FRACTION(c, q) ((uint32_t)((((uint64_t)(c) << 32) + (q) - 1) / (q)))

/* A transform of L layers needs a root z of order 2^(L+1). */
typedef struct {
    soft_prime modulus;
    uint32_t scale;           /* the fraction of 1 / 2^L */
    const uint32_t *twiddles; /* for i < 2^L, the fraction of z to the power of i's mirror image */
} soft_ntt;

/* Transforms, named by their layers: n is 256 for 7 and 8, and 2^L otherwise. 8 needs q < 2^13.
 * 7 needs 5q < 2^15, so that its entries suit soft_ntt_pair_product.
 * The forward ones leave entries in bit-reversed order, below 5q. The inverses take entries below
 * 2q, and give coefficients below q. */
void soft_ntt_forward7(int16_t *d, const int16_t *a, const soft_ntt *ntt);
void soft_ntt_forward8(int16_t *d, const int16_t *a, const soft_ntt *ntt);
void soft_ntt_forward9(int16_t *d, const int16_t *a, const soft_ntt *ntt);
void soft_ntt_forward10(int16_t *d, const int16_t *a, const soft_ntt *ntt);
void soft_ntt_inverse7(int16_t *d, const int16_t *a, const soft_ntt *ntt);
void soft_ntt_inverse8(int16_t *d, const int16_t *a, const soft_ntt *ntt);
void soft_ntt_inverse9(int16_t *d, const int16_t *a, const soft_ntt *ntt);
void soft_ntt_inverse10(int16_t *d, const int16_t *a, const soft_ntt *ntt);

/* d[i] = a[the mirror image of i], for n a power of two. d differs from a. */
void soft_bit_reverse(int16_t *d, const int16_t *a, size_t n);

/* d = a * b entry by entry, plus d if `accumulate`. The result is below 2q. */
void soft_ntt_product(int16_t *d, const int16_t *a, const int16_t *b, bool accumulate, size_t n,
                      const soft_ntt *ntt);
/* The same for the 128 pairs that 7 layers leave. b is below 2^15. */
void soft_ntt_pair_product(int16_t *d, const int16_t *a, const int16_t *b, bool accumulate,
                           const soft_ntt *ntt);

/* d = a + b, and d = a + q - b for b <= q. Neither reduces, so the result must fit. */
void soft_lazy_add(int16_t *d, const int16_t *a, const int16_t *b, size_t n);
void soft_lazy_subtract(int16_t *d, const int16_t *a, const int16_t *b, size_t n, uint32_t q);

/* Fields of 12, 13 or 14 bits, and the residues below q that fill them. */
void soft_unpack_residues(int16_t *d, const uint8_t *in, unsigned width, size_t n);
void soft_pack_residues(uint8_t *out, const int16_t *a, unsigned width, size_t n,
                        const soft_prime *q);

/* Fields of 1, 3, 4, 5, 10 or 11 bits. Compressing rounds x 2^width / q, and decompressing rounds
 * y q / 2^width. */
void soft_compress(uint8_t *out, const int16_t *a, unsigned width, size_t n, const soft_prime *q);
void soft_decompress(int16_t *d, const uint8_t *in, unsigned width, size_t n, uint32_t q);

/* d[i] += level * (bit i mod 256 of the 32 bytes), with no reduction. */
void soft_add_message(int16_t *d, const uint8_t *message, uint32_t level, size_t n);
/* Bit i is 1 if the residues a[i], a[i + 256], ... lie less than `limit` from (q - 1) / 2 in all.
 */
void soft_decode_message(uint8_t *message, const int16_t *a, uint32_t limit, size_t n,
                         const soft_prime *q);

/* The samplers read from a 4-byte aligned address. */

/* d[i] = q + the ones among eta bits - the ones among the next eta, for eta of 2, 3, 4, 5 or 8. */
void soft_sample_noise(int16_t *d, const uint8_t *in, unsigned eta, size_t count, uint32_t q);

/* Rejection takes candidates in groups that fill whole words. */
#define SOFT_CANDIDATE_GROUP(width) ((width) == 12 ? 8 : 4)

/* Keep the candidates that are below `bound`, and return how many. Candidates are the fields of 12
 * bits, or else the low `width` bits of 16-bit words. d has room for them all. Which are kept shows
 * in the addresses, so they must be public. */
size_t soft_sample_below(int16_t *d, const uint8_t *in, unsigned width, size_t candidates,
                         uint32_t bound);
