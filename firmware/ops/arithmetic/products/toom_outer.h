/* The two outer levels of a cyclic product, around the inner levels of toom.h. */
#pragma once

#include "ops/arithmetic/products/toom.h"
#include "ops/common/centre.h"

/* Multiplies the row of the outer level at `row`, exactly mod 2^16. */
INLINE void middle(any_u8 *row, any_u8 *rows, size_t leaf_size, void (*inner)(any_u8 *, any_u8 *)) {
    size_t m = 4 * leaf_size;
    any_u8 *vector = row + 8 * m * NARROW;
    split_matrix(rows, WIDE, row, NARROW, m);
    split_vector(rows, WIDE, vector, NARROW, m);
    for (int p = 0; p < POINTS; p++)
        inner(rows + p * ROW(m) * WIDE, rows + POINTS * ROW(m) * WIDE);
    join(vector, NARROW, rows, WIDE, m, 2 * LOST_BITS);
}

/* t[k] = a[k mod n] and v[j] = b[-j mod n], for a product of `size` >= n outputs. */
NOINLINE void lay_out(any_u16 *t, any_u16 *v, const int16_t *a, const int16_t *b, size_t n,
                      size_t size) {
    v[0] = (uint16_t)b[0];
    t[0] = t[n] = (uint16_t)a[0];
    size_t i = 1;
    for (; i + 4 <= n; i += 4) {
        uint16_t x[4], y[4];
        UNROLL for (int k = 0; k < 4; k++) {
            x[k] = (uint16_t)a[i + k];
            y[k] = (uint16_t)(b + n - i)[-k];
        }
        UNROLL for (int k = 0; k < 4; k++) {
            (t + i)[k] = (t + n + i)[k] = x[k];
            (v + i)[k] = y[k];
        }
    }
    for (; i < n; i++) {
        t[i] = t[n + i] = (uint16_t)a[i];
        v[i] = (uint16_t)b[n - i];
    }
    for (; i < size; i++)
        t[2 * i] = t[2 * i + 1] = v[i] = 0;
}

/* The whole product, from 64 pieces of `leaf_size` coefficients. */
INLINE void outer(int16_t *d, const int16_t *a, const int16_t *b, size_t n, uint32_t modulus,
                  void *scratch, size_t leaf_size,
                  void (*middle_level)(any_u8 *, any_u8 *, size_t)) {
    size_t m = 16 * leaf_size;
    any_u8 *rows = scratch, *work = rows + POINTS * ROW(m) * NARROW;

    /* The operands, and later the result, borrow the space of the two inner levels. */
    any_u8 *vector = work + 8 * m * NARROW;
    lay_out((any_u16 *)work, (any_u16 *)vector, a, b, n, 4 * m);
    split_matrix(rows, NARROW, work, NARROW, m);
    split_vector(rows, NARROW, vector, NARROW, m);
    for (int p = 0; p < POINTS; p++)
        middle_level(rows + p * ROW(m) * NARROW, work, leaf_size);
    join(work, NARROW, rows, NARROW, m, 0);

    unsigned shift = centring_for(modulus).shift;
    for (size_t done = 0; done < n; done += BLOCK, work += BLOCK * NARROW) {
        uint32_t x[BLOCK];
        UNROLL for (int i = 0; i < BLOCK; i++) x[i] = get(work, i, NARROW) << (shift - LOST_BITS);
        store_block(d + done, x, shift);
    }
}
