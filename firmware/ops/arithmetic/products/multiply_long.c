/* The product of multiply_toom.c, with leaves whose vector no longer fits the registers. */
#include "ops/arithmetic/products/multiply_long.h"

#include "ops/arithmetic/products/toom_long.h"
#include "ops/arithmetic/products/toom_outer.h"

_Static_assert(SOFT_LONG_SCRATCH(SOFT_LONG_MAX_N) == TOOM_SCRATCH(24), "room for the rows");

NOINLINE void inner_17(any_u8 *row, any_u8 *rows) { long_inner(row, rows, 17, 9); }
NOINLINE void inner_19(any_u8 *row, any_u8 *rows) { long_inner(row, rows, 19, 10); }
NOINLINE void inner_24(any_u8 *row, any_u8 *rows) { long_inner(row, rows, 24, 8); }

NOINLINE void middle_level(any_u8 *row, any_u8 *rows, size_t leaf_size) {
    middle(row, rows, leaf_size,
           leaf_size == 17   ? inner_17
           : leaf_size == 19 ? inner_19
                             : inner_24);
}

void soft_mul_long(int16_t *d, const int16_t *a, const int16_t *b, size_t n, uint32_t modulus,
                   void *scratch) {
    outer(d, a, b, n, modulus, scratch, SOFT_LONG_LEAF(n), middle_level);
}
