/* A transform is two passes of four layers, each on 16 entries that stay in registers.
 *
 * Words hold signed numbers up to 64 p. A reduction of x c lies within p / 2 + |x c| / 2^32 of
 * zero. So a forward transform stays within 4.2 p, a product within 0.64 p, and the first inverse
 * pass of 6 products within 62 p.
 */
#include "ops/negacyclic/multiply_exact.h"

enum { LAYERS = 4, SIDE = 1 << LAYERS, BATCH = 4 };

INLINE uint32_t signed_high(uint32_t x, uint32_t y) {
    return (uint32_t)((int64_t)(int32_t)x * (int32_t)y >> 32);
}

/* Opaque, or GCC splits the difference between a butterfly's two results. */
INLINE uint32_t times(uint32_t x, soft_exact_factor c, uint32_t p) {
    return opaque(signed_high(x, c.value) - signed_high(x * c.companion, p));
}

/* Of the butterflies of a layer whose pairs lie `gap` apart, the lower entry of this one. */
INLINE int lower_entry(int butterfly, int gap) {
    return butterfly / gap * 2 * gap + butterfly % gap;
}

/* The twiddles form a tree, in which `node` has the children 2 node and 2 node + 1. */
INLINE void forward_layers(uint32_t *x, const soft_exact_factor *twiddles, unsigned node,
                           uint32_t p) {
    UNROLL for (int layer = 0; layer < LAYERS; layer++) {
        const int gap = SIDE / 2 >> layer;
        UNROLL for (int k = 0; k < SIDE / 2; k++) {
            const int i = lower_entry(k, gap);
            const uint32_t t = times(x[i + gap], twiddles[(node << layer) + k / gap], p);
            x[i + gap] = x[i] - t;
            x[i] += t;
            if (k % (BATCH / 2) == BATCH / 2 - 1) {
                settle(x, SIDE);
            }
        }
        fence();
    }
}

/* A twiddle's inverse is minus its mirror image in its level of the tree, where `node` then is. */
INLINE void inverse_layers(uint32_t *x, const soft_exact_factor *twiddles, unsigned node,
                           soft_exact_factor scale, uint32_t p) {
    UNROLL for (int layer = LAYERS - 1; layer >= 0; layer--) {
        const int gap = SIDE / 2 >> layer;
        UNROLL for (int k = 0; k < SIDE / 2; k++) {
            const int i = lower_entry(k, gap);
            const uint32_t difference = x[i + gap] - x[i];
            x[i] += x[i + gap];
            x[i + gap] = times(difference, twiddles[((node + 1) << layer) - 1 - k / gap], p);
            if (k % (BATCH / 2) == BATCH / 2 - 1) {
                settle(x, SIDE);
            }
        }
        fence();
    }
    UNROLL for (int i = 0; i < SIDE; i++) {
        x[i] = times(x[i], scale, p);
        if (i % BATCH == BATCH - 1) {
            settle(x, SIDE);
        }
    }
}

void soft_exact_forward(any_u32 *d, const int16_t *a, unsigned bits,
                        const soft_exact_factor *twiddles) {
    const uint32_t p = opaque(SOFT_EXACT_PRIME);
    const unsigned spare = 32 - bits;
    uint32_t x[SIDE];
    for (any_u32 *column = d; column != d + SIDE; column++, a++) {
        UNROLL for (int i = 0; i < SIDE; i++) {
            x[i] = (uint32_t)((int32_t)((uint32_t)a[SIDE * i] << spare) >> spare);
        }
        forward_layers(x, twiddles, 1, p);
        UNROLL for (int i = 0; i < SIDE; i++) column[SIDE * i] = x[i];
    }
    for (unsigned node = SIDE; node < 2 * SIDE; node++, d += SIDE) {
        UNROLL for (int i = 0; i < SIDE; i++) x[i] = d[i];
        forward_layers(x, twiddles, opaque(node), p);
        UNROLL for (int i = 0; i < SIDE; i++) d[i] = x[i];
    }
}

INLINE void products(any_u32 *d, const any_u32 *a, const any_u32 *b, bool accumulate) {
    const uint32_t p = opaque(SOFT_EXACT_PRIME), inverse = opaque(SOFT_EXACT_INVERSE);
    for (const any_u32 *end = a + SOFT_EXACT_N; a != end; a += BATCH, b += BATCH, d += BATCH) {
        uint32_t x[BATCH];
        UNROLL for (int i = 0; i < BATCH; i++) {
            x[i] = times(a[i], (soft_exact_factor){b[i], b[i] * inverse}, p);
            x[i] += accumulate ? d[i] : 0;
        }
        UNROLL for (int i = 0; i < BATCH; i++) d[i] = x[i];
    }
}

void soft_exact_product(any_u32 *d, const any_u32 *a, const any_u32 *b, bool accumulate) {
    if (accumulate)
        products(d, a, b, true);
    else
        products(d, a, b, false);
}

/* The first pass ends within 0.75 p, so the second ends within 0.55 p. Below SOFT_EXACT_BOUND,
 * which is less than 0.45 p, the true coefficient is the only such number with its residue. */
void soft_exact_inverse(int16_t *d, any_u32 *sum, const soft_exact_factor *twiddles) {
    /* The products lost a factor of 2^32, and the layers gain one of 2^8. */
    const soft_exact_factor one = SOFT_EXACT_FACTOR(1), scale = SOFT_EXACT_FACTOR(1 << 24);
    const uint32_t p = opaque(SOFT_EXACT_PRIME);
    uint32_t x[SIDE];
    any_u32 *row = sum;
    for (unsigned node = 2 * SIDE - 1; node >= SIDE; node--, row += SIDE) {
        UNROLL for (int i = 0; i < SIDE; i++) x[i] = row[i];
        inverse_layers(x, twiddles, opaque(node), one, p);
        UNROLL for (int i = 0; i < SIDE; i++) row[i] = x[i];
    }
    for (const any_u32 *end = sum + SIDE; sum != end; sum++, d++) {
        UNROLL for (int i = 0; i < SIDE; i++) x[i] = sum[SIDE * i];
        inverse_layers(x, twiddles, 1, scale, p);
        UNROLL for (int i = 0; i < SIDE; i++) d[SIDE * i] = (int16_t)x[i];
    }
}
