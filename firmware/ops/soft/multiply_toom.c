/* Products mod (2^k, x^n - 1), by three levels of transposed Toom-4.
 *
 * The cyclic product is a matrix-vector product out[i] = sum of t[i + j] * v[j], where t is a
 * repeated and v is b reversed. In that form it has only n outputs and needs no reduction.
 *
 * One level cuts v and out into 4 pieces, and t into 7 overlapping ones. Let L be the linear map
 * that takes y^k to piece k of t. Then piece i of out is L(y^i * v(y)), and by Lagrange's formula
 * this is the sum over seven points p of p^i * v(p) * L(N_p) / N_p(p). Here N_p is
 * y (y^2 - 1) (y^2 - 4) (2y - 1) without its factor for p, and the points are 0, 1, -1, 2, -2, 1/2
 * and infinity. So 7 products of a quarter the size replace 16.
 *
 * The denominators N_p(p) hold up to three factors of 2, so each level yields 8 times its product.
 * The outer level works mod 2^16, which halves its memory traffic and limits the modulus to 2^13.
 * The inner two work mod 2^32.
 */
#include "ops/soft/centre.h"
#include "ops/soft/multiply.h"
#include "ops/soft/poly.h"

enum { POINTS = 7, LOST_BITS = 3, MAX_LEAF = 16 };

/* The size of an array's entries. */
typedef enum { NARROW = 2, WIDE = 4 } width;

/* A level with pieces of m entries keeps one row for each point: 2m entries of the matrix, then m
 * of the vector, which the product replaces. */
#define ROW(m) (3 * (m))

_Static_assert(SOFT_MUL_SCRATCH(SOFT_MAX_N) ==
                   POINTS * (ROW(16 * MAX_LEAF) * NARROW + ROW(4 * MAX_LEAF + MAX_LEAF) * WIDE),
               "the scratch space holds the rows of three levels");

INLINE uint32_t get(const any_u8 *array, size_t i, width w) {
    return w == WIDE ? ((const any_u32 *)array)[i] : ((const any_u16 *)array)[i];
}

INLINE void put(any_u8 *array, size_t i, width w, uint32_t x) {
    if (w == WIDE)
        ((any_u32 *)array)[i] = x;
    else
        ((any_u16 *)array)[i] = (uint16_t)x;
}

/* L(N_p) for each point. Entries j and j + m of the results share most of their terms. */
INLINE void split_matrix(any_u8 *rows, width out, const any_u8 *t, width in, size_t m) {
    for (const any_u8 *end = t + m * in; t != end; t += in, rows += out) {
        uint32_t x[8], a[6], ab[4], ac[4], bc[4];
        /* The names list the factors applied so far: a = y^2 - 1, b = y^2 - 4, c = 2y - 1. */
        UNROLL for (int k = 0; k < 8; k++) x[k] = get(t, k * m, in);
        UNROLL for (int k = 0; k < 6; k++) a[k] = x[k + 2] - x[k];
        UNROLL for (int k = 0; k < 4; k++) ab[k] = a[k + 2] - 4 * a[k];
        UNROLL for (int k = 1; k < 4; k++) {
            ac[k] = 2 * a[k + 1] - a[k];
            bc[k] = ac[k] - 3 * (2 * x[k + 1] - x[k]);
        }
        UNROLL for (int k = 0; k < 2; k++) {
            put(rows, 0 * ROW(m) + k * m, out, 2 * ab[k + 1] - ab[k]);
            put(rows, 1 * ROW(m) + k * m, out, bc[k + 2] + bc[k + 1]);
            put(rows, 2 * ROW(m) + k * m, out, bc[k + 2] - bc[k + 1]);
            put(rows, 3 * ROW(m) + k * m, out, ac[k + 2] + 2 * ac[k + 1]);
            put(rows, 4 * ROW(m) + k * m, out, ac[k + 2] - 2 * ac[k + 1]);
            put(rows, 5 * ROW(m) + k * m, out, ab[k + 1]);
            put(rows, 6 * ROW(m) + k * m, out, 2 * ab[k + 2] - ab[k + 1]);
        }
    }
}

/* Inverses mod 2^32. */
#define THIRD 0xaaaaaaabu
#define FIFTH 0xcccccccdu

/* 8 * v(p) / N_p(p) for each point. The denominators are -4, -6, 18, 72, -120, 90 and 2; the one
 * for 1/2 includes the two factors of 8 that clear the fractions here and in join(). */
INLINE void split_vector(any_u8 *rows, width out, const any_u8 *v, width in, size_t m) {
    const uint32_t weight[POINTS] = {-2u,
                                     opaque(-4u * THIRD),
                                     opaque(4 * THIRD * THIRD),
                                     opaque(THIRD * THIRD),
                                     opaque(-THIRD * FIFTH),
                                     opaque(4 * THIRD * THIRD * FIFTH),
                                     4};
    rows += 2 * m * out;
    for (const any_u8 *end = v + m * in; v != end; v += in, rows += out) {
        uint32_t x[4];
        UNROLL for (int k = 0; k < 4; k++) x[k] = get(v, k * m, in);
        uint32_t even1 = x[0] + x[2], odd1 = x[1] + x[3];
        uint32_t even2 = x[0] + 4 * x[2], odd2 = 2 * (x[1] + 4 * x[3]);
        uint32_t half = 2 * (2 * (2 * x[0] + x[1]) + x[2]) + x[3];
        const uint32_t value[POINTS] = {x[0],         even1 + odd1, even1 - odd1, even2 + odd2,
                                        even2 - odd2, half,         x[3]};
        UNROLL for (int p = 0; p < POINTS; p++) put(rows, p * ROW(m), out, value[p] * weight[p]);
    }
}

/* Piece i of the result is the sum of p^i times the product at p, here shifted right by `drop`. */
INLINE void join(any_u8 *result, width out, const any_u8 *rows, width in, size_t m, unsigned drop) {
    rows += 2 * m * in;
    for (const any_u8 *end = rows + m * in; rows != end; rows += in, result += out) {
        uint32_t x[POINTS];
        UNROLL for (int p = 0; p < POINTS; p++) x[p] = get(rows, p * ROW(m), in);
        uint32_t even1 = x[1] + x[2], odd1 = x[1] - x[2];
        uint32_t even2 = x[3] + x[4], odd2 = x[3] - x[4];
        put(result, 0 * m, out, (even1 + even2 + 8 * x[5] + x[0]) >> drop);
        put(result, 1 * m, out, (odd1 + 2 * odd2 + 4 * x[5]) >> drop);
        put(result, 2 * m, out, (even1 + 4 * even2 + 2 * x[5]) >> drop);
        put(result, 3 * m, out, (odd1 + 8 * odd2 + x[5] + x[6]) >> drop);
    }
}

/* out[i] = sum of t[i + j] * v[j] for `height` outputs, which stay in registers while t streams
 * past. A product is added two products later, when the multiplier has finished it. */
INLINE void strip(any_u32 *out, const any_u32 *t, const uint32_t *v, int m, int height) {
    uint32_t sum[MAX_LEAF], product[3], entry = t[0];
    int target[3], issued = 0;
    UNROLL for (int i = 0; i < height; i++) sum[i] = 0;
    UNROLL for (int k = 0; k < m + height - 1; k++) {
        uint32_t next = k < m + height - 2 ? t[k + 1] : 0;
        UNROLL for (int i = 0; i < height; i++) {
            if (i > k || k - i >= m)
                continue;
            if (i == k) {
                sum[i] = pinned(entry * v[0]);
                continue;
            }
            product[issued % 3] = pinned(entry * v[k - i]);
            target[issued++ % 3] = i;
            if (issued > 2)
                sum[target[issued % 3]] = pinned(sum[target[issued % 3]] + product[issued % 3]);
        }
        entry = next;
    }
    UNROLL for (int i = issued + 1; i < issued + 3; i++) sum[target[i % 3]] += product[i % 3];
    UNROLL for (int i = 0; i < height; i++) out[i] = sum[i];
}

/* The schoolbook product of one row, in strips low enough to fit the register file. */
INLINE void leaf(any_u32 *row, int m, int height) {
    uint32_t v[MAX_LEAF];
    UNROLL for (int j = 0; j < m; j++) v[j] = row[2 * m + j];
    int whole = m - m % height;
    _Pragma("GCC unroll 1") for (any_u32 *t = row; t != row + whole; t += height) {
        strip(t + 2 * m, t, v, m, height);
    }
    if (whole < m)
        strip(row + whole + 2 * m, row + whole, v, m, m - whole);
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

/* Nearly all the time is spent in one of these, and each fits the instruction cache. */
NOINLINE void inner_8(any_u8 *row, any_u8 *rows) { inner_level(row, rows, 8, 8); }
NOINLINE void inner_11(any_u8 *row, any_u8 *rows) { inner_level(row, rows, 11, 6); }
NOINLINE void inner_13(any_u8 *row, any_u8 *rows) { inner_level(row, rows, 13, 7); }
NOINLINE void inner_16(any_u8 *row, any_u8 *rows) { inner_level(row, rows, 16, 4); }

/* Multiplies the row of the outer level at `row`, exactly mod 2^16. */
NOINLINE void middle_level(any_u8 *row, any_u8 *rows, size_t leaf_size) {
    void (*inner)(any_u8 *, any_u8 *) = leaf_size == 8    ? inner_8
                                        : leaf_size == 11 ? inner_11
                                        : leaf_size == 13 ? inner_13
                                                          : inner_16;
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
    _Pragma("GCC unroll 4") for (size_t i = 1; i < n; i++) {
        uint16_t x = (uint16_t)a[i], y = (uint16_t)b[n - i];
        t[i] = t[n + i] = x;
        v[i] = y;
    }
    for (size_t i = n; i < size; i++)
        t[2 * i] = t[2 * i + 1] = v[i] = 0;
}

void soft_mul_toom(int16_t *d, const int16_t *a, const int16_t *b, size_t n, uint32_t modulus,
                   void *scratch) {
    size_t leaf_size = SOFT_MUL_LEAF(n), m = 16 * leaf_size;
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
    for (size_t done = 0; done < n; done += 8) {
        uint32_t x[8];
        UNROLL for (int i = 0; i < 8; i++) x[i] = get(work, done + i, NARROW)
                                                  << (shift - LOST_BITS);
        UNROLL for (int i = 0; i < 8; i++) d[done + i] = (int16_t)((int32_t)x[i] >> shift);
    }
}
