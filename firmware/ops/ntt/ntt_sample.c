/* Noise and uniform residues from a hash's output. */
#include "ops/codec/field_groups.h"
#include "ops/ntt/ntt_kernels.h"

/* A 1 at each multiple of `spacing` below `bits`. */
INLINE uint32_t comb(unsigned spacing, unsigned bits) {
    return (uint32_t)((((uint64_t)1 << bits) - 1) / ((1u << spacing) - 1));
}

/* As many coefficients as fit a word are counted at once. With its high half inverted, a field has
 * eta more ones than its coefficient is worth. */
INLINE void noise(int16_t *d, const uint8_t *in, unsigned eta, size_t count, uint32_t q) {
    const unsigned width = 2 * eta, together = eta == 2 ? 8 : eta < 5 ? 4 : 2;
    const unsigned bits = together * width;
    const uint32_t low = comb(width, bits) * ((1u << eta) - 1), base = opaque(q - eta);
    for (const int16_t *end = d + count; d != end; d += GROUP, in += width) {
        UNROLL for (unsigned part = 0; part < GROUP / together; part++) {
            const uint32_t x =
                ~low ^ (bits == 32 ? ((const any_u32 *)in)[part] : field_at(in, bits, part));
            uint32_t ones = 0;
            if (bits == 32) {
                ones = x - (x >> 1 & 0x55555555);
                ones = (ones & 0x33333333) + (ones >> 2 & 0x33333333);
                ones = eta < 4 ? ones : (ones + (ones >> 4)) & 0x0f0f0f0f;
                ones = eta < 8 ? ones : ones + (ones >> 8);
            } else {
                UNROLL for (unsigned i = 0; i < eta; i++) ones += x >> i & comb(eta, bits);
                ones = (ones + (ones >> eta)) & low;
            }
            UNROLL for (unsigned i = 0; i < together; i++) {
                d[part * together + i] =
                    (int16_t)((ones >> width * i & (eta < 8 ? 15 : 31)) + base);
            }
        }
    }
}

void soft_sample_noise(int16_t *d, const uint8_t *in, unsigned eta, size_t count, uint32_t q) {
    if (eta == 2)
        noise(d, in, 2, count, q);
    else if (eta == 3)
        noise(d, in, 3, count, q);
    else if (eta == 4)
        noise(d, in, 4, count, q);
    else if (eta == 5)
        noise(d, in, 5, count, q);
    else
        noise(d, in, 8, count, q);
}

/* Every candidate is stored, and a refused one is then overwritten: cheaper than a branch. */
INLINE size_t keep_below(int16_t *d, size_t kept, const uint32_t *x, int count, uint32_t bound) {
    UNROLL for (int i = 0; i < count; i++) {
        d[kept] = (int16_t)x[i];
        kept += x[i] < bound;
    }
    return kept;
}

size_t soft_sample_below(int16_t *d, const uint8_t *in, unsigned width, size_t candidates,
                         uint32_t bound) {
    const uint32_t mask = (1u << width) - 1;
    size_t kept = 0;
    uint32_t x[GROUP];
    if (width == 12) {
        const any_u32 *w = (const any_u32 *)in;
        for (const any_u32 *end = w + candidates / GROUP * 3; w != end; w += 3) {
            UNROLL for (int i = 0; i < GROUP; i++) {
                const int word = 12 * i / 32, skip = 12 * i % 32;
                x[i] = (w[word] >> skip | (skip > 20 ? w[word + 1] << (32 - skip) : 0)) & mask;
            }
            kept = keep_below(d, kept, x, GROUP, bound);
        }
    } else {
        const any_u16 *w = (const any_u16 *)in;
        for (const any_u16 *end = w + candidates; w != end; w += 4) {
            UNROLL for (int i = 0; i < 4; i++) x[i] = w[i] & mask;
            kept = keep_below(d, kept, x, 4, bound);
        }
    }
    return kept;
}
