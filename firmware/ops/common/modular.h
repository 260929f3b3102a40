/* Reduction mod an odd q by way of fractions, as in centre.h.
 *
 * x times 2^32 c / q wraps to the fractional part of c x / q, and the high half of that times q is
 * the residue. Several such products may be added before the one reduction. The result is exact
 * while the rounding errors of the factors, times their operands, stay within a step of 2^32 / q.
 */
#pragma once

#include "ops/common/compiler.h"
#include "ops/prime/prime_kernels.h"

/* 2^32 c / q mod 2^32, too large by less than 2; by at most 1 + 2^-18 for c < 2^14. */
INLINE uint32_t fraction_above(soft_prime q, uint32_t c) {
    return c * q.unit + high_half(c, q.unit_low) + 1;
}

/* The residue in [0, q), from a fraction that is too large by less than a step. */
INLINE uint32_t residue(soft_prime q, uint32_t fraction) { return high_half(fraction, q.q); }

/* The centred residue, from a fraction that is off by less than a quarter of a step either way.
 * With any more bias than that, (q - 1) / 2 could wrap around. */
INLINE int32_t centred_residue(soft_prime q, uint32_t fraction) {
    return (int32_t)((int64_t)(int32_t)(fraction + q.unit / 4) * (int32_t)q.q >> 32);
}

/* The centred residue of any x. */
INLINE int32_t centred_wide(soft_prime q, int32_t x) {
    uint32_t rest = (uint32_t)((int64_t)x * q.unit_low >> 32);
    return centred_residue(q, (uint32_t)x * q.unit + rest);
}

/* x * y in [0, q), for x and y in [0, q]. */
INLINE uint32_t product_mod(soft_prime q, uint32_t x, uint32_t y) {
    return residue(q, fraction_above(q, x * y));
}
