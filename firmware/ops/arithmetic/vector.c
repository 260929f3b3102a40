/* Linear passes over a polynomial.
 *
 * Each block is loaded whole before any of it is stored. That allows d to be an input, and gives
 * the pipeline other work while a load, product or shift completes.
 */
#include "ops/common/centre.h"
#include "ops/common/poly.h"

/* d[i] = the residue whose fraction is a[i] * factor + offset. */
NOINLINE void affine(int16_t *d, const int16_t *a, size_t n, uint32_t factor, uint32_t offset,
                     unsigned shift) {
    for (const int16_t *end = a + n; a < end; a += BLOCK, d += BLOCK) {
        uint32_t x[BLOCK];
        UNROLL for (int i = 0; i < BLOCK; i++) x[i] = (uint32_t)a[i] * factor + offset;
        store_block(d, x, shift);
    }
}

/* k as a fraction. Reducing it first keeps k * a[i] within the range of the centring. */
INLINE uint32_t factor_of(centring c, int16_t k) { return (uint32_t)centre(c, k) * c.unit; }

NOINLINE int32_t sum(const int16_t *a, size_t count) {
    const int16_t *end = a + count;
    int32_t total = 0;
    for (const int16_t *blocks_end = end - count % BLOCK; a != blocks_end; a += BLOCK) {
        UNROLL for (int i = 0; i < BLOCK; i++) total += a[i];
    }
    while (a != end)
        total += *a++;
    return total;
}

void soft_scale(int16_t *d, const int16_t *a, int16_t k, size_t n, uint32_t modulus) {
    centring c = centring_for(modulus);
    affine(d, a, n, factor_of(c, k), c.bias, c.shift);
}

void soft_scale_add(int16_t *d, const int16_t *a, int16_t k, const int16_t *b, size_t n,
                    uint32_t modulus) {
    centring c = centring_for(modulus);
    uint32_t factor = opaque(factor_of(c, k));
    for (const int16_t *end = a + n; a < end; a += BLOCK, b += BLOCK, d += BLOCK) {
        uint32_t x[BLOCK];
        UNROLL for (int i = 0; i < BLOCK; i++) {
            x[i] = (uint32_t)a[i] * factor + (uint32_t)b[i] * c.unit + c.bias;
        }
        store_block(d, x, c.shift);
    }
}

void soft_mod_phi(int16_t *d, const int16_t *a, size_t n, uint32_t modulus) {
    centring c = centring_for(modulus);
    affine(d, a, n, c.unit, c.bias - (uint32_t)a[n - 1] * c.unit, c.shift);
}

void soft_balance(int16_t *a, size_t n, uint32_t modulus) {
    a[n - 1] = (int16_t)centre(centring_for(modulus), -sum(a, n - 1)); /* |sum| < 2^25 */
}

void soft_mul_x_minus_1(int16_t *d, const int16_t *a, size_t n, uint32_t modulus) {
    centring c = centring_for(modulus);
    int32_t previous = a[n - 1];
    for (const int16_t *end = a + n; a < end; a += BLOCK, d += BLOCK) {
        int32_t x[BLOCK];
        UNROLL for (int i = 0; i < BLOCK; i++) {
            x[i] = previous - a[i];
            previous = a[i];
        }
        centre_block(c, d, x);
    }
}

/* The quotient is minus the running sum of a. */
void soft_cancel_x_minus_1(int16_t *d, const int16_t *a, size_t n, uint32_t modulus) {
    centring c = centring_for(modulus);
    int32_t running = 0;
    for (const int16_t *end = a + n; a < end; a += BLOCK, d += BLOCK) {
        int32_t x[BLOCK];
        UNROLL for (int i = 0; i < BLOCK; i++) x[i] = running -= a[i];
        centre_block(c, d, x);
    }
}

/* x - 1 divides a - k * Phi exactly when k = a(1) / n, and n is its own inverse mod 3. The quotient
 * is then the running sum of k - a[i]. */
void soft_div_x_minus_1(int16_t *d, const int16_t *a, size_t n) {
    centring c = centring_mod3();
    int32_t k = centre(c, sum(a, n) * (int32_t)n);
    int32_t running = 0;
    for (const int16_t *end = a + n; a < end; a += BLOCK, d += BLOCK) {
        int32_t x[BLOCK];
        UNROLL for (int i = 0; i < BLOCK; i++) x[i] = running += k - a[i];
        centre_block(c, d, x);
    }
}

void soft_correlate_plus(int16_t *a, size_t n) {
    const int16_t *p = a, *last = a + n - 1;
    int32_t correlation = 0;
    for (const int16_t *blocks_end = last - (n - 1) % BLOCK; p != blocks_end; p += BLOCK) {
        UNROLL for (int i = 0; i < BLOCK; i++) correlation += p[i] * p[i + 1];
    }
    for (; p != last; p++)
        correlation += p[0] * p[1];

    int32_t sign = (int32_t)opaque((uint32_t)(correlation >> 31) | 1);
    for (; a <= last; a += BLOCK) {
        UNROLL for (int i = 0; i < BLOCK; i += 2) a[i] = (int16_t)(a[i] * sign);
    }
}

uint32_t soft_exceeds(const int16_t *a, size_t n, uint16_t bound) {
    const int16_t *end = a + n;
    uint32_t span = 2u * bound, outside = 0;
    for (const int16_t *blocks_end = end - n % BLOCK; a != blocks_end; a += BLOCK) {
        UNROLL for (int i = 0; i < BLOCK; i++) outside |= opaque((uint32_t)(a[i] + bound) > span);
    }
    while (a != end)
        outside |= opaque((uint32_t)(*a++ + bound) > span);
    return outside;
}

/* Bit 0 of a ternary coefficient says "not zero" and bit 1 "negative". Each half of a word keeps
 * its own count, of at most 2 * n. */
uint32_t soft_count_signs(const int16_t *a, size_t n) {
    const int16_t *end = a + n;
    uint32_t nonzero = 0, negative = 0;
    for (const int16_t *blocks_end = end - n % BLOCK; a != blocks_end; a += BLOCK) {
        UNROLL for (int i = 0; i < BLOCK / 2; i++) {
            uint32_t pair = ((const any_u32 *)a)[i];
            nonzero += pair & 0x00010001;
            negative += pair & 0x00020002;
        }
    }
    for (; a != end; a++) {
        nonzero += *a & 1;
        negative += *a & 2;
    }
    nonzero = (nonzero & 0xffff) + (nonzero >> 16);
    negative = ((negative & 0xffff) + (negative >> 16)) >> 1;
    return nonzero | negative << 16;
}

uint32_t soft_weights_differ(const int16_t *a, size_t n, size_t plus, size_t minus) {
    return soft_count_signs(a, n) != ((plus + minus) | minus << 16);
}

void soft_select(uint8_t *out, const uint8_t *if_clear, const uint8_t *if_set, uint32_t flag,
                 size_t length) {
    uint32_t mask = mask_of(flag);
    for (size_t i = 0; i < length; i++)
        out[i] = (uint8_t)(if_clear[i] ^ ((if_clear[i] ^ if_set[i]) & mask));
}

uint32_t soft_bytes_differ(const uint8_t *a, const uint8_t *b, size_t length) {
    const uint8_t *end = a + length;
    uint32_t difference = 0;
    if (((uintptr_t)a | (uintptr_t)b) % 4 == 0) {
        for (; end - a >= 16; a += 16, b += 16) {
            UNROLL for (int i = 0; i < 4; i++) {
                difference |= ((const any_u32 *)a)[i] ^ ((const any_u32 *)b)[i];
            }
            difference = opaque(difference);
        }
    }
    for (; end - a >= BLOCK; a += BLOCK, b += BLOCK) {
        UNROLL for (int i = 0; i < BLOCK; i++) difference |= opaque(a[i]) ^ b[i];
        difference = opaque(difference);
    }
    while (a != end)
        difference = opaque(difference | (*a++ ^ *b++));
    return difference != 0;
}
