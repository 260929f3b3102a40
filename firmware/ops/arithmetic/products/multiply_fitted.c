/* The product of multiply_toom.c with all its sizes constant, and a short form of it. */
#include "ops/arithmetic/products/multiply_fitted.h"

#include "ops/arithmetic/products/toom_long.h"
#include "ops/arithmetic/products/toom_outer.h"
#include "ops/common/fields.h"

/* The first quarter of the outputs, and the last output. That quarter takes four products of the
 * middle level, whereas the whole product takes seven. */
NOINLINE void head(int16_t *d, const int16_t *a, const int16_t *b, size_t n, uint32_t modulus,
                   void *scratch, size_t leaf_size,
                   void (*middle_level)(any_u8 *, any_u8 *, size_t)) {
    const size_t m = 16 * leaf_size;
    any_u16 *const t = scratch, *const v = t + 8 * m, *const row = v + 4 * m;
    const centring c = centring_for(modulus);
    lay_out(t, v, a, b, n, 4 * m);
    zero_from(d, 0, n);
    for (size_t first = 0; first < 4 * m; first += m) {
        __builtin_memcpy(row, t + first, 2 * m * NARROW);
        __builtin_memcpy(row + 2 * m, v + first, m * NARROW);
        middle_level((any_u8 *)row, (any_u8 *)(row + ROW(m)), leaf_size);
        for (size_t done = 0; done < m; done += BLOCK) {
            int32_t x[BLOCK];
            UNROLL for (int i = 0; i < BLOCK; i++) x[i] = d[done + i] + row[2 * m + done + i];
            centre_block(c, d + done, x);
        }
    }

    uint32_t last = 0;
    _Pragma("GCC unroll 4") for (size_t i = 0; i < n; i++) last += (uint32_t)(a[i] * b[n - 1 - i]);
    d[n - 1] = (int16_t)centre(c, (int32_t)last);
}

#define PRODUCT(leaf_size, level, height)                                                          \
    NOINLINE void inner_##leaf_size(any_u8 *row, any_u8 *rows) {                                   \
        level(row, rows, leaf_size, height);                                                       \
    }                                                                                              \
    NOINLINE void middle_##leaf_size(any_u8 *row, any_u8 *rows, size_t known) {                    \
        (void)known;                                                                               \
        middle(row, rows, leaf_size, inner_##leaf_size);                                           \
    }                                                                                              \
    void soft_mul_leaf_##leaf_size(int16_t *d, const int16_t *a, const int16_t *b, size_t n,       \
                                   uint32_t modulus, bool head_only, void *scratch) {              \
        if (head_only)                                                                             \
            head(d, a, b, n, modulus, scratch, leaf_size, middle_##leaf_size);                     \
        else                                                                                       \
            outer(d, a, b, n, modulus, scratch, leaf_size, middle_##leaf_size);                    \
    }

PRODUCT(8, inner_level, 8)
PRODUCT(10, inner_level, 10)
PRODUCT(12, inner_level, 6)
PRODUCT(14, inner_level, 7)
PRODUCT(15, inner_level, 5)
PRODUCT(19, long_inner, 10)
