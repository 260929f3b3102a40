/* Products mod (2^k, x^n - 1), by three levels of transposed Toom-4.
 *
 * The cyclic product is a matrix-vector product out[i] = sum of t[i + j] * v[j], where t is a
 * repeated and v is b reversed. In that form it has only n outputs and needs no reduction.
 *
 * The outer level works mod 2^16, which halves its memory traffic and limits the modulus to 2^13.
 * The inner two work mod 2^32.
 */
#include "ops/arithmetic/products/multiply.h"
#include "ops/arithmetic/products/toom_outer.h"
#include "ops/common/poly.h"

_Static_assert(SOFT_MUL_SCRATCH(SOFT_MAX_N) == TOOM_SCRATCH(MAX_LEAF), "room for the rows");

/* Nearly all the time is spent in one of these, and each fits the instruction cache. */
NOINLINE void inner_8(any_u8 *row, any_u8 *rows) { inner_level(row, rows, 8, 8); }
NOINLINE void inner_11(any_u8 *row, any_u8 *rows) { inner_level(row, rows, 11, 11); }
NOINLINE void inner_13(any_u8 *row, any_u8 *rows) { inner_level(row, rows, 13, 7); }
NOINLINE void inner_16(any_u8 *row, any_u8 *rows) { inner_level(row, rows, 16, 6); }

NOINLINE void middle_level(any_u8 *row, any_u8 *rows, size_t leaf_size) {
    middle(row, rows, leaf_size,
           leaf_size == 8    ? inner_8
           : leaf_size == 11 ? inner_11
           : leaf_size == 13 ? inner_13
                             : inner_16);
}

void soft_mul_toom(int16_t *d, const int16_t *a, const int16_t *b, size_t n, uint32_t modulus,
                   void *scratch) {
    outer(d, a, b, n, modulus, scratch, SOFT_MUL_LEAF(n), middle_level);
}
