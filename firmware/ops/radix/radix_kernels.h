/* NTRU Prime's encodings of n digits of one radix, for 1 <= n <= SOFT_MAX_N and 2 <= radix <= 2^14.
 *
 * The digits are the coefficients of a polynomial, stored as in poly.h. The encoders need them in
 * [0, radix), and the decoders give them so from any bytes. Only sizes and radices affect timing.
 */
#pragma once

#include "ops/common/poly.h"

/* Bytes of scratch space for the encoder. */
#define SOFT_TREE_SCRATCH(n) SOFT_PADDED(n)

/* Round 3. A pass merges neighbouring digits and sheds low bytes until the merged radix is below
 * 2^14; passes repeat until one digit remains. Both return the length of the encoding. */
size_t soft_tree_encode(uint8_t *out, const int16_t *a, size_t n, uint32_t radix, void *scratch);
size_t soft_tree_decode(int16_t *d, size_t n, const uint8_t *in, uint32_t radix);

/* Round 1. Each `digits` digits, lowest first, make a little-endian number of `bytes` bytes. If
 * fewer are left at the end, they make one of `last_bytes` bytes. A number must fit its bytes. */
typedef struct {
    uint16_t radix;
    uint8_t digits;            /* 1 to 5 */
    uint8_t bytes, last_bytes; /* up to 8 */
} soft_groups;

void soft_groups_encode(uint8_t *out, const int16_t *a, size_t n, const soft_groups *shape);

/* Digit k of a group is floor(number / radix^k) mod radix. Round 1's radices exceed the range of
 * its coefficients, so the caller must still reduce those mod q. */
void soft_groups_decode(int16_t *d, size_t n, const uint8_t *in, const soft_groups *shape);
