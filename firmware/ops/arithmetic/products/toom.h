/* Templates for matrix-vector products out[i] = sum of t[i + j] * v[j], by transposed Toom-4.
 *
 * One level cuts v and out into 4 pieces, and t into 7 overlapping ones. Let L be the linear map
 * that takes y^k to piece k of t. Then piece i of out is L(y^i * v(y)), and by Lagrange's formula
 * this is the sum over seven points p of p^i * v(p) * L(N_p) / N_p(p). Here N_p is
 * y (y^2 - 1) (y^2 - 4) (2y - 1) without its factor for p, and the points are 0, 1, -1, 2, -2, 1/2
 * and infinity. So 7 products of a quarter the size replace 16.
 *
 * The denominators N_p(p) hold up to three factors of 2, so each level yields 8 times its product.
 */
#pragma once

#include <stddef.h>

#include "ops/common/compiler.h"

enum { POINTS = 7, LOST_BITS = 3, MAX_LEAF = 16 };

/* The size of an array's entries. */
typedef enum { NARROW = 2, WIDE = 4 } entry_width;

/* A level with pieces of m entries keeps one row for each point: 2m entries of the matrix, then m
 * of the vector, which the product replaces. */
#define ROW(m) (3 * (m))

/* The rows of three levels. */
#define TOOM_SCRATCH(leaf) (POINTS * (ROW(16 * (leaf)) * NARROW + ROW(5 * (leaf)) * WIDE))

INLINE uint32_t get(const any_u8 *array, size_t i, entry_width w) {
    return w == WIDE ? ((const any_u32 *)array)[i] : (uint32_t)((const any_i16 *)array)[i];
}

INLINE void put(any_u8 *array, size_t i, entry_width w, uint32_t x) {
    if (w == WIDE)
        ((any_u32 *)array)[i] = x;
    else
        ((any_u16 *)array)[i] = (uint16_t)x;
}

/* This keeps a store in its place. Stores that gathered at the end of a loop would each wait for
 * the bus. */
INLINE void put_now(any_u8 *array, size_t i, entry_width w, uint32_t x) {
    put(array, i, w, x);
    fence();
}

/* L(N_p) for each point, at entries j and j + m, which share most of their terms. The names list
 * the factors applied so far: a = y^2 - 1, b = y^2 - 4 and c = 2y - 1. Entries grow 30-fold. */
INLINE void matrix_values(uint32_t value[2][POINTS], const any_u8 *t, entry_width in, size_t m,
                          uint32_t three) {
    uint32_t x[8], a[6], ab[4], ac[3], bc[3], twice_ab[3], twice_ac[2];
    UNROLL for (int k = 0; k < 8; k++) x[k] = get(t, k * m, in);
    UNROLL for (int k = 0; k < 6; k++) a[k] = opaque(x[k + 2] - x[k]);
    UNROLL for (int k = 0; k < 4; k++) ab[k] = opaque(a[k + 2] - 4 * a[k]);
    UNROLL for (int k = 0; k < 3; k++) {
        ac[k] = opaque(2 * a[k + 2] - a[k + 1]);
        bc[k] = opaque(ac[k] - three * (2 * x[k + 2] - x[k + 1]));
        twice_ab[k] = pinned(2 * ab[k + 1]);
    }
    UNROLL for (int k = 0; k < 2; k++) twice_ac[k] = pinned(2 * ac[k]);
    UNROLL for (int k = 0; k < 2; k++) {
        value[k][0] = twice_ab[k] - ab[k];
        value[k][1] = bc[k + 1] + bc[k];
        value[k][2] = bc[k + 1] - bc[k];
        value[k][3] = ac[k + 1] + twice_ac[k];
        value[k][4] = ac[k + 1] - twice_ac[k];
        value[k][5] = ab[k + 1];
        value[k][6] = twice_ab[k + 1] - ab[k + 1];
    }
}

INLINE void split_matrix(any_u8 *rows, entry_width out, const any_u8 *t, entry_width in, size_t m) {
    const uint32_t three = opaque(3);
    for (const any_u8 *end = t + m * in; t != end; t += in, rows += out) {
        uint32_t value[2][POINTS];
        matrix_values(value, t, in, m, three);
        UNROLL for (int k = 0; k < 2; k++) {
            UNROLL for (int p = 0; p < POINTS; p++)
                put_now(rows, p * ROW(m) + k * m, out, value[k][p]);
        }
    }
}

/* v(p) for each point, times 8 at 1/2. Entries grow 15-fold. */
INLINE void vector_values(uint32_t value[POINTS], const any_u8 *v, entry_width in, size_t m) {
    uint32_t x[4];
    UNROLL for (int k = 0; k < 4; k++) x[k] = get(v, k * m, in);
    uint32_t even1 = x[0] + x[2], odd1 = x[1] + x[3];
    uint32_t even2 = x[0] + 4 * x[2], odd2 = 2 * (x[1] + 4 * x[3]);
    value[0] = x[0];
    value[1] = even1 + odd1;
    value[2] = even1 - odd1;
    value[3] = even2 + odd2;
    value[4] = even2 - odd2;
    value[5] = 2 * (2 * (2 * x[0] + x[1]) + x[2]) + x[3];
    value[6] = x[3];
}

/* Inverses mod 2^32. */
#define THIRD 0xaaaaaaabu
#define FIFTH 0xcccccccdu

/* 8 * v(p) / N_p(p) for each point. The denominators are -4, -6, 18, 72, -120, 90 and 2; the one
 * for 1/2 includes the two factors of 8 that clear the fractions here and in join(). */
INLINE void split_vector(any_u8 *rows, entry_width out, const any_u8 *v, entry_width in, size_t m) {
    const uint32_t weight[POINTS] = {-2u,
                                     opaque(-4u * THIRD),
                                     opaque(4 * THIRD * THIRD),
                                     opaque(THIRD * THIRD),
                                     opaque(-THIRD * FIFTH),
                                     opaque(4 * THIRD * THIRD * FIFTH),
                                     4};
    rows += 2 * m * out;
    for (const any_u8 *end = v + m * in; v != end; v += in, rows += out) {
        uint32_t value[POINTS];
        vector_values(value, v, in, m);
        UNROLL for (int p = 0; p < POINTS; p++) put(rows, p * ROW(m), out, value[p] * weight[p]);
    }
}

/* Piece i of the result is the sum of p^i times the product at p. Entries grow 20-fold. */
INLINE void pieces(uint32_t piece[4], const uint32_t x[POINTS]) {
    uint32_t even1 = x[1] + x[2], odd1 = x[1] - x[2];
    uint32_t even2 = x[3] + x[4], odd2 = x[3] - x[4];
    piece[0] = even1 + even2 + 8 * x[5] + x[0];
    piece[1] = odd1 + 2 * odd2 + 4 * x[5];
    piece[2] = even1 + 4 * even2 + 2 * x[5];
    piece[3] = odd1 + 8 * odd2 + x[5] + x[6];
}

/* Joins the seven products into the result, which is shifted right by `drop`. */
INLINE void join(any_u8 *result, entry_width out, const any_u8 *rows, entry_width in, size_t m,
                 unsigned drop) {
    rows += 2 * m * in;
    for (const any_u8 *end = rows + m * in; rows != end; rows += in, result += out) {
        uint32_t x[POINTS], piece[4];
        UNROLL for (int p = 0; p < POINTS; p++) x[p] = get(rows, p * ROW(m), in);
        pieces(piece, x);
        UNROLL for (int k = 0; k < 4; k++) put(result, k * m, out, piece[k] >> drop);
    }
}

/* Outputs `top` to `bottom` - 1 of a row's schoolbook product. They stay in registers while the
 * matrix streams past, one anti-diagonal at a time; the strip at the top also loads v. A product is
 * added after the next one has started, which is just when the multiplier delivers it. */
INLINE void strip(any_u32 *row, uint32_t *v, int m, int top, int bottom) {
    any_u32 *vector = row + 2 * m;
    uint32_t sum[MAX_LEAF] = {0}, product = 0, entry = row[top];
    int waiting = -1; /* the output that `product` belongs to */
    if (top == 0)
        v[0] = vector[0];
    UNROLL for (int k = top; k < bottom + m - 1; k++) {
        uint32_t next = k + 1 < bottom + m - 1 ? row[k + 1] : 0;
        if (top == 0 && k + 1 < m)
            v[k + 1] = vector[k + 1];
        UNROLL for (int i = top; i < bottom; i++) {
            if (i > k || k - i >= m)
                continue;
            uint32_t started = pinned(entry * v[k - i]);
            if (i == k) {
                sum[i] = started;
                continue;
            }
            if (waiting >= 0)
                sum[waiting] = pinned(sum[waiting] + product);
            product = started;
            waiting = i;
        }
        if (k - m >= top)
            vector[k - m] = sum[k - m];
        entry = next;
    }
    vector[bottom - 1] = sum[bottom - 1] + product;
}

/* Strips are as high as the register file allows beside v. */
INLINE void leaf(any_u32 *row, int m, int height) {
    uint32_t v[MAX_LEAF];
    UNROLL for (int top = 0; top < m; top += height) {
        strip(row, v, m, top, top + height < m ? top + height : m);
        fence();
    }
}

/* Multiplies the row of the middle level at `row`, whose vector has 4m entries. */
INLINE void inner_level(any_u8 *row, any_u8 *rows, int m, int height) {
    any_u8 *vector = row + 8 * m * WIDE;
    split_matrix(rows, WIDE, row, WIDE, m);
    split_vector(rows, WIDE, vector, WIDE, m);
    _Pragma("GCC unroll 1") for (int p = 0; p < POINTS; p++) {
        leaf((any_u32 *)rows + p * ROW(m), m, height);
    }
    join(vector, WIDE, rows, WIDE, m, 0);
}
