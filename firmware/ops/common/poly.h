/* Polynomial kernels in portable C: the software baseline.
 *
 * A polynomial is an array of SOFT_PADDED(n) int16_t, 4-byte aligned, with 2 <= n <= SOFT_MAX_N.
 * All but soft_mul and soft_sample_fixed also take n up to multiply_long.h's SOFT_LONG_MAX_N.
 * The padding may hold anything on input and is undefined on output. `modulus` is 3 or a power of
 * two up to 2^16. Inputs are any int16_t unless stated. Arithmetic results are centred: in
 * [-q/2, q/2) for a power of two q, and -1, 0 or 1 ("ternary") for 3. The result d may be one of
 * the inputs, except in soft_mul and soft_invert. Phi is 1 + x + ... + x^(n-1).
 *
 * Byte buffers may have any alignment. `scratch` is 4-byte aligned and is left holding secrets.
 * Branches and addresses depend only on sizes, moduli and pointers, never on the data. Secrets are
 * multiplied, so constant time also needs a constant-time multiplier, as VexRiscv has.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define SOFT_MAX_N 1024
#define SOFT_MUL_MAX_MODULUS 8192

/* Entries of storage for n coefficients: the passes work on whole blocks of eight. */
#define SOFT_PADDED(n) (((n) + 7) / 8 * 8)

/* A product is cut into 64 pieces of this many coefficients. These sizes have unrolled code. */
#define SOFT_MUL_LEAF(n) ((n) <= 512 ? 8 : (n) <= 704 ? 11 : (n) <= 832 ? 13 : 16)

/* Bytes of scratch space; each is a multiple of 4 and never falls as n grows. */
#define SOFT_MUL_SCRATCH(n) (1092 * SOFT_MUL_LEAF(n))
#define SOFT_INVERT_SCRATCH(n) (32 * (((n) + 33) / 32))
#define SOFT_SAMPLE_SCRATCH(n) ((n) <= 512 ? 2048 : 4096)

/* d = a * b mod (modulus, x^n - 1), for modulus <= SOFT_MUL_MAX_MODULUS. For modulus 3, a and b
 * must be ternary. */
void soft_mul(int16_t *d, const int16_t *a, const int16_t *b, size_t n, uint32_t modulus,
              void *scratch);

/* d = 1 / a mod (modulus, Phi), with d[n-1] = 0. The modulus is 2, giving coefficients 0 and 1,
 * or 3. If a has no inverse, d is in range but meaningless; a = 0 mod Phi gives 0. */
void soft_invert(int16_t *d, const int16_t *a, size_t n, uint32_t modulus, void *scratch);

/* d = k * a. */
void soft_scale(int16_t *d, const int16_t *a, int16_t k, size_t n, uint32_t modulus);

/* d = k * a + b. */
void soft_scale_add(int16_t *d, const int16_t *a, int16_t k, const int16_t *b, size_t n,
                    uint32_t modulus);

/* d = a mod Phi, that is d[i] = a[i] - a[n-1]. */
void soft_mod_phi(int16_t *d, const int16_t *a, size_t n, uint32_t modulus);

/* a[n-1] = -(a[0] + ... + a[n-2]); the other coefficients stay as they are. */
void soft_balance(int16_t *a, size_t n, uint32_t modulus);

/* d = (x - 1) * a mod x^n - 1. */
void soft_mul_x_minus_1(int16_t *d, const int16_t *a, size_t n, uint32_t modulus);

/* The reverse, for a(1) = 0 and a modulus that is a power of two. d[n-1] = 0. */
void soft_cancel_x_minus_1(int16_t *d, const int16_t *a, size_t n, uint32_t modulus);

/* d = a / (x - 1) mod (3, Phi), with d[n-1] = 0. a is ternary; 3 must not divide n. */
void soft_div_x_minus_1(int16_t *d, const int16_t *a, size_t n);

/* Negates a[0], a[2], ... if the sum of a[i] * a[i+1] is negative. a is ternary, a[n-1] = 0. */
void soft_correlate_plus(int16_t *a, size_t n);

/* 1 if any |a[i]| > bound, else 0. */
uint32_t soft_exceeds(const int16_t *a, size_t n, uint16_t bound);

/* For ternary a: the coefficients that are not 0, plus 2^16 times those that are -1. */
uint32_t soft_count_signs(const int16_t *a, size_t n);

/* 0 if ternary a has exactly `plus` coefficients 1 and `minus` coefficients -1, else 1. */
uint32_t soft_weights_differ(const int16_t *a, size_t n, size_t plus, size_t minus);

/* out = flag ? if_set : if_clear, for a flag of 0 or 1. out may be either input. */
void soft_select(uint8_t *out, const uint8_t *if_clear, const uint8_t *if_set, uint32_t flag,
                 size_t length);

/* 1 if the two strings differ in any byte, else 0. */
uint32_t soft_bytes_differ(const uint8_t *a, const uint8_t *b, size_t length);

/* The decoders and samplers below set d[0..count-1], for count <= n, and zero d[count..n-1]. */

/* Little-endian fields of 1 to 16 bits, zero-extended. Bits beyond `length` bytes read as 0. */
void soft_unpack(int16_t *d, size_t n, const uint8_t *in, size_t length, unsigned width,
                 size_t count);

/* The low `width` bits of each coefficient, in ceil(count * width / 8) bytes; spare bits are 0. */
void soft_pack(uint8_t *out, const int16_t *a, unsigned width, size_t count);

/* The same two with the most significant bit first, in each field and in each byte. */
void soft_unpack_be(int16_t *d, size_t n, const uint8_t *in, size_t length, unsigned width,
                    size_t count);
void soft_pack_be(uint8_t *out, const int16_t *a, unsigned width, size_t count);

/* Five coefficients a byte: digit k is floor(byte / 3^k) mod 3, and the digit 2 means -1. */
void soft_unpack_trits(int16_t *d, size_t n, const uint8_t *in, size_t count);

/* The reverse, for ternary a, in ceil(count / 5) bytes. */
void soft_pack_trits(uint8_t *out, const int16_t *a, size_t count);

/* d[i] = in[i] mod 3. */
void soft_sample_mod3(int16_t *d, size_t n, const uint8_t *in, size_t count);

/* Fields as soft_unpack reads them, of an even width: the ones in the low half of each, less the
 * ones in its high half. */
void soft_sample_binomial(int16_t *d, size_t n, const uint8_t *in, size_t length, unsigned width,
                          size_t count);

/* NTRU's fixed-weight sampler: `plus` ones, `minus` minus ones and then zeros, shuffled by sorting
 * on the 30-bit fields of ceil(30 * count / 8) bytes. plus + minus <= count. */
void soft_sample_fixed(int16_t *d, size_t n, const uint8_t *in, size_t count, size_t plus,
                       size_t minus, void *scratch);
