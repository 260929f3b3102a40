/* Centred reduction by one multiplication, the same for 3 and for powers of two.
 *
 * With unit = 2^32 / modulus, the product x * unit wraps to the fractional part of x / modulus,
 * and its top bits, read as signed, are the centred residue. Sums and multiples may be formed on
 * either side of the multiplication.
 */
#pragma once

#include "ops/common/compiler.h"

typedef struct {
    uint32_t unit;
    uint32_t bias;
    unsigned shift;
} centring;

/* The top two bits count quarters, and -1/3, 0 and 1/3 plus a bias of 1/8 round down to -1, 0 and
 * 1 of them. The unit is 2/3 too large, which the margin of 1/24 absorbs for |x| < 2^27. */
INLINE centring centring_mod3(void) { return (centring){opaque(0x55555556), 1u << 29, 30}; }

INLINE centring centring_for(uint32_t modulus) {
    if (modulus == 3)
        return centring_mod3();
    unsigned shift = 31;
    for (; modulus > 2; modulus >>= 1)
        shift--;
    return (centring){opaque(1u << shift), 0, shift};
}

INLINE int32_t centre(centring c, int32_t x) {
    return (int32_t)((uint32_t)x * c.unit + c.bias) >> c.shift;
}

/* Coefficients that a pass handles at once. SOFT_PADDED leaves room for a whole last block. */
enum { BLOCK = 8 };

/* Stores the residues of a block of biased fractions. Shifts and stores alternate, one apart,
 * because a store waits both for the shift just before it and for the store just before it. */
INLINE void store_block(int16_t *d, const uint32_t *fractions, unsigned shift) {
    settle(fractions, BLOCK);
    uint32_t ready = (uint32_t)((int32_t)fractions[0] >> shift);
    UNROLL for (int i = 0; i < BLOCK; i++) {
        uint32_t next = i + 1 < BLOCK ? pinned((uint32_t)((int32_t)fractions[i + 1] >> shift)) : 0;
        d[i] = (int16_t)ready;
        fence();
        ready = next;
    }
}

/* Stores the residues of a block of integers. */
INLINE void centre_block(centring c, int16_t *d, const int32_t *x) {
    uint32_t fractions[BLOCK];
    UNROLL for (int i = 0; i < BLOCK; i++) fractions[i] = (uint32_t)x[i] * c.unit + c.bias;
    store_block(d, fractions, c.shift);
}
