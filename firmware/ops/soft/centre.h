/* Centred reduction by one multiplication, the same for 3 and for powers of two.
 *
 * With unit = 2^32 / modulus, the product x * unit wraps to the fractional part of x / modulus,
 * and its top bits, read as signed, are the centred residue. Sums and multiples may be formed on
 * either side of the multiplication.
 */
#ifndef OPS_SOFT_CENTRE_H
#define OPS_SOFT_CENTRE_H

#include "ops/soft/compiler.h"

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

/* The residue of x, given x * unit. */
INLINE int32_t centre_fraction(centring c, uint32_t fraction) {
    return (int32_t)(fraction + c.bias) >> c.shift;
}

INLINE int32_t centre(centring c, int32_t x) { return centre_fraction(c, (uint32_t)x * c.unit); }

#endif
