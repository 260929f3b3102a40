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

/* Holds a store in its place: left to gather at the end of a loop, each would wait for the bus. */
INLINE void put_now(any_u8 *array, size_t i, width w, uint32_t x) {
    put(array, i, w, x);
    fence();
}

/* L(N_p) for each point. Entries j and j + m of the results share most of their terms. The names
 * list the factors applied so far: a = y^2 - 1, b = y^2 - 4 and c = 2y - 1. */
INLINE void split_matrix(any_u8 *rows, width out, const any_u8 *t, width in, size_t m) {
    const uint32_t three = opaque(3);
    for (const any_u8 *end = t + m * in; t != end; t += in, rows += out) {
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
            put_now(rows, 0 * ROW(m) + k * m, out, twice_ab[k] - ab[k]);
            put_now(rows, 1 * ROW(m) + k * m, out, bc[k + 1] + bc[k]);
            put_now(rows, 2 * ROW(m) + k * m, out, bc[k + 1] - bc[k]);
            put_now(rows, 3 * ROW(m) + k * m, out, ac[k + 1] + twice_ac[k]);
            put_now(rows, 4 * ROW(m) + k * m, out, ac[k + 1] - twice_ac[k]);
            put_now(rows, 5 * ROW(m) + k * m, out, ab[k + 1]);
            put_now(rows, 6 * ROW(m) + k * m, out, twice_ab[k + 1] - ab[k + 1]);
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

/* Nearly all the time is spent in one of these, and each fits the instruction cache. */
NOINLINE void inner_8(any_u8 *row, any_u8 *rows) { inner_level(row, rows, 8, 8); }
NOINLINE void inner_11(any_u8 *row, any_u8 *rows) { inner_level(row, rows, 11, 11); }
NOINLINE void inner_13(any_u8 *row, any_u8 *rows) { inner_level(row, rows, 13, 7); }
NOINLINE void inner_16(any_u8 *row, any_u8 *rows) { inner_level(row, rows, 16, 6); }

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
    for (size_t done = 0; done < n; done += BLOCK, work += BLOCK * NARROW) {
        uint32_t x[BLOCK];
        UNROLL for (int i = 0; i < BLOCK; i++) x[i] = get(work, i, NARROW) << (shift - LOST_BITS);
        store_block(d + done, x, shift);
    }
}
