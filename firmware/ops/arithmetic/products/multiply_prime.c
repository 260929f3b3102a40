/* Products mod (q, x^n - x - 1), by three levels of transposed Toom-4.
 *
 * As x^n = x + 1, out[i] is the sum of T[i - j] * b[j], where T[k] = a[k] for k > 0, and
 * T[k] = a[k mod n] + a[(k - 1) mod n] for k <= 0. Only out[0] differs: the sum exceeds it by
 * out[n-1] - a[n-1] * b[n-1]. So this ring, too, needs just n outputs and no reduction.
 *
 * The outer level works mod q and puts its denominators on the matrix, so that the vector stays
 * small. Its seven products are then below 2^25, and the inner two levels, which work mod 2^32 and
 * lose six bits, give them exactly.
 */
#include "ops/arithmetic/products/schoolbook.h"
#include "ops/arithmetic/products/toom.h"
#include "ops/common/modular.h"

_Static_assert(SOFT_PRIME_MUL_SCRATCH(SOFT_MAX_N) == TOOM_SCRATCH(MAX_LEAF), "room for the rows");

/* An outer product has 16 * leaf terms, each of at most (q - 1) / 2 times 15 * 3. */
enum { MAX_Q_TIMES_LEAF = 88000 };
_Static_assert(16 * 45 * MAX_Q_TIMES_LEAF / 2 < 1 << (31 - 2 * LOST_BITS), "exact outer products");

/* Nearly all the time is spent in one of these, and each fits the instruction cache. */
NOINLINE void inner_11(any_u8 *row, any_u8 *rows) { inner_level(row, rows, 11, 11); }
NOINLINE void inner_12(any_u8 *row, any_u8 *rows) { inner_level(row, rows, 12, 12); }
NOINLINE void inner_14(any_u8 *row, any_u8 *rows) { inner_level(row, rows, 14, 7); }
NOINLINE void inner_16(any_u8 *row, any_u8 *rows) { inner_level(row, rows, 16, 6); }

/* Multiplies the row of the outer level at `row`. The result is wide, 64 times too large, and
 * replaces the matrix. */
NOINLINE void middle_level(any_u8 *row, any_u8 *rows, size_t leaf_size) {
    void (*inner)(any_u8 *, any_u8 *) = leaf_size == 11   ? inner_11
                                        : leaf_size == 12 ? inner_12
                                        : leaf_size == 14 ? inner_14
                                                          : inner_16;
    size_t m = 4 * leaf_size;
    split_matrix(rows, WIDE, row, NARROW, m);
    split_vector(rows, WIDE, row + 8 * m * NARROW, NARROW, m);
    for (int p = 0; p < POINTS; p++)
        inner(rows + p * ROW(m) * WIDE, rows + POINTS * ROW(m) * WIDE);
    join(row, WIDE, rows, WIDE, m, 0);
}

/* 1 / 360 mod q, or 0 if there is none. Times 1 / 45 mod 2^32, only multiples of 45 stay small. */
INLINE uint32_t over_360(uint32_t q) {
    for (uint32_t x = 1; x < 45 * q; x += q) {
        uint32_t quotient = x * (THIRD * THIRD * FIFTH);
        if (quotient < q) {
            for (int i = 0; i < 3; i++)
                quotient = (quotient + (quotient & 1) * q) / 2;
            return quotient;
        }
    }
    return 0;
}

/* t[k] = T[k - (n - 1)] and v[j] = b[n - 1 - j], for a product of `size` >= n outputs. */
NOINLINE void lay_out(any_i16 *t, any_i16 *v, const int16_t *a, const int16_t *b, size_t n,
                      size_t size) {
    int32_t previous = a[0];
    for (size_t i = 1; i < n; i++) {
        int32_t x = a[i], y = b[n - i];
        t[i - 1] = (int16_t)(previous + x);
        t[n - 1 + i] = (int16_t)x;
        v[i - 1] = (int16_t)y;
        previous = x;
    }
    t[n - 1] = (int16_t)(previous + a[0]);
    t[2 * n - 1] = 0;
    v[n - 1] = b[0];
    for (size_t i = n; i < size; i++)
        t[2 * i] = t[2 * i + 1] = v[i] = 0;
}

/* L(N_p) / N_p(p), centred, for |t[k]| < q. Each value is below 30q and each weight is off by about
 * 1/2 at most, which is within a quarter of a step for q <= 8,000. */
NOINLINE void split_outer_matrix(any_u8 *rows, const any_u8 *t, size_t m, const soft_prime *modulus,
                                 uint32_t scale) {
    static const int16_t numerators[POINTS] = {-90, -60, 20, 5, -3, 4, 180}; /* 360 / N_p(p) */
    const soft_prime q = *modulus;
    const uint32_t three = opaque(3);
    uint32_t weight[POINTS];
    UNROLL for (int p = 0; p < POINTS; p++) {
        int32_t c = numerators[p] * (int32_t)scale;
        weight[p] = (uint32_t)c * q.unit + (uint32_t)(((int64_t)c * q.unit_low + (1u << 31)) >> 32);
    }
    for (const any_u8 *end = t + m * NARROW; t != end; t += NARROW, rows += NARROW) {
        uint32_t value[2][POINTS];
        matrix_values(value, t, NARROW, m, three);
        UNROLL for (int k = 0; k < 2; k++) {
            UNROLL for (int p = 0; p < POINTS; p++) {
                uint32_t x = (uint32_t)centred_residue(q, value[k][p] * weight[p]);
                put(rows, p * ROW(m) + k * m, NARROW, x);
            }
        }
    }
}

NOINLINE void split_outer_vector(any_u8 *rows, const any_u8 *v, size_t m) {
    rows += 2 * m * NARROW;
    for (const any_u8 *end = v + m * NARROW; v != end; v += NARROW, rows += NARROW) {
        uint32_t value[POINTS];
        vector_values(value, v, NARROW, m);
        UNROLL for (int p = 0; p < POINTS; p++) put(rows, p * ROW(m), NARROW, value[p]);
    }
}

/* The pieces are below 20 * 2^25. */
NOINLINE void join_outer(int16_t *d, size_t n, const any_u8 *rows, size_t m,
                         const soft_prime *modulus) {
    const soft_prime q = *modulus;
    for (size_t i = 0; i < m; i++, rows += WIDE) {
        uint32_t x[POINTS], piece[4];
        UNROLL for (int p = 0; p < POINTS; p++) {
            x[p] = (uint32_t)((int32_t)get(rows + p * ROW(m) * NARROW, 0, WIDE) >> 2 * LOST_BITS);
        }
        pieces(piece, x);
        UNROLL for (int k = 0; k < 4; k++) piece[k] = (uint32_t)centred_wide(q, (int32_t)piece[k]);
        settle(piece, 4);
        UNROLL for (int k = 0; k < 4; k++) {
            if (k * m + i < n)
                d[k * m + i] = (int16_t)piece[k];
        }
    }
}

void soft_prime_mul(int16_t *d, const int16_t *a, const int16_t *small, size_t n,
                    const soft_prime *q, void *scratch) {
    size_t leaf_size = SOFT_PRIME_LEAF(n), m = 16 * leaf_size;
    uint32_t scale = over_360(q->q);
    if (!scale || q->q * leaf_size > MAX_Q_TIMES_LEAF) {
        soft_schoolbook_prime_mul(d, a, small, n, q, scratch);
        return;
    }

    /* The operands borrow the space of the two inner levels. */
    any_u8 *rows = scratch, *work = rows + POINTS * ROW(m) * NARROW;
    any_u8 *vector = work + 8 * m * NARROW;
    soft_prime_reduce(d, a, n, q);
    lay_out((any_i16 *)work, (any_i16 *)vector, d, small, n, 4 * m);
    split_outer_matrix(rows, work, m, q, scale);
    split_outer_vector(rows, vector, m);
    for (int p = 0; p < POINTS; p++)
        middle_level(rows + p * ROW(m) * NARROW, work, leaf_size);
    join_outer(d, n, rows, m, q);
    d[0] = (int16_t)centred_wide(*q, d[0] - d[n - 1] + a[n - 1] * small[n - 1]);
}
