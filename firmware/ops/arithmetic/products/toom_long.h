/* The inner level of toom.h for leaves whose vector no longer fits the registers. */
#pragma once

#include "ops/arithmetic/products/toom.h"

enum { MAX_HEIGHT = 10 };

/* `height` outputs stay in registers, with the window of the matrix that slides past them. They
 * replace the entries that no later strip reads. As in toom.h, a product is added a step late. */
INLINE void sliding_strip(any_u32 *t, const any_u32 *v, int m, int height) {
    uint32_t sum[MAX_HEIGHT], window[MAX_HEIGHT], product = 0, factor = v[0];
    UNROLL for (int i = 0; i < height; i++) window[i] = t[i];
    UNROLL for (int j = 0; j < m; j++) {
        UNROLL for (int i = 0; i < height; i++) {
            uint32_t started = pinned(window[(i + j) % height] * factor);
            if (j + 1 < m && i == 0)
                window[j % height] = t[j + height];
            if (j + 1 < m && i == height - 1)
                factor = v[j + 1];
            if (j == 0) {
                sum[i] = started;
                continue;
            }
            int waiting = (i + height - 1) % height;
            if (j > 1 || i > 0)
                sum[waiting] = pinned(sum[waiting] + product);
            product = started;
        }
        fence();
    }
    sum[height - 1] += product;
    UNROLL for (int i = 0; i < height; i++) t[i] = sum[i];
}

/* As inner_level. A last strip may make one output too many, which nothing reads. */
INLINE void long_inner(any_u8 *row, any_u8 *rows, int m, int height) {
    any_u8 *vector = row + 8 * m * WIDE;
    any_u32 *leaves = (any_u32 *)rows;
    split_matrix(rows, WIDE, row, WIDE, m);
    split_vector(rows, WIDE, vector, WIDE, m);
    _Pragma("GCC unroll 1") for (any_u32 *t = leaves; t != leaves + POINTS * ROW(m); t += ROW(m)) {
        _Pragma("GCC unroll 1") for (any_u32 *top = t; top < t + m; top += height) {
            sliding_strip(top, t + 2 * m, m, height);
        }
    }
    /* join looks 2m entries into each row. What lies before `rows` is the middle level's. */
    join(vector, WIDE, rows - 2 * m * WIDE, WIDE, m, 0);
}
