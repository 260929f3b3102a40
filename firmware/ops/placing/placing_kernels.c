#include "ops/placing/placing_kernels.h"

#include "ops/common/fields.h"
#include "ops/common/poly.h"

/* There are two bitmaps: positions that are taken, and those of them that are negative. Setting a
 * bit rewrites every word of one, a block at a time. */
enum { WORDS = 4, BLOCK_POSITIONS = 32 * WORDS };

typedef struct {
    any_u32 taken[WORDS], negative[WORDS];
} block;

/* Clears the bitmaps at the start of the scratch space, and decodes the candidates behind them. */
static const any_u16 *prepare(const uint8_t *in, const placing *how, block *blocks) {
    block *const end = blocks + (how->positions + BLOCK_POSITIONS - 1) / BLOCK_POSITIONS;
    for (block *at = blocks; at != end; at++) {
        UNROLL for (int i = 0; i < WORDS; i++) at->taken[i] = at->negative[i] = 0;
    }
    const size_t count = how->candidates, length = (count * how->width + 7) / 8;
    if (how->big_endian) {
        soft_unpack_be((int16_t *)end, count, in, length, how->width, count);
    } else if (how->width == 16) {
        for (size_t i = 0; i < count; i++)
            ((any_u16 *)end)[i] = (uint16_t)field_at(in + 2 * i, 16, 0);
    } else {
        soft_unpack((int16_t *)end, count, in, length, how->width, count);
    }
    return (const any_u16 *)end;
}

/* The reciprocal exceeds 2^31 / divisor by at most 1, so the quotient is exact for 16-bit w. */
INLINE uint32_t position_of(uint32_t w, const placing *how, uint32_t reciprocal) {
    const uint32_t quotient = high_half(2 * w, reciprocal);
    return how->modulo ? w - quotient * how->positions : quotient;
}

/* Sets the bit at `position` if the mask `wanted` is set. Returns the XOR of the bitmap's words,
 * which changes exactly if that bit was clear. */
INLINE uint32_t mark(block *at, const void *end, bool is_sign, uint32_t position, uint32_t wanted) {
    const uint32_t bit = (1u << (position & 31)) & wanted;
    const uint32_t is_odd = mask_of(position >> 5), high = bit & mask_of(position >> 6);
    const uint32_t low = bit ^ high;
    const uint32_t bits[WORDS] = {opaque(low & ~is_odd), opaque(low & is_odd),
                                  opaque(high & ~is_odd), opaque(high & is_odd)};
    uint32_t blocks = 1u << 31 >> (position / BLOCK_POSITIONS & 31), sum = 0;
    do {
        any_u32 *const words = is_sign ? at->negative : at->taken;
        const uint32_t is_meant = pinned(opaque((uint32_t)((int32_t)blocks >> 31)));
        uint32_t x[WORDS];
        UNROLL for (int i = 0; i < WORDS; i++) x[i] = words[i];
        blocks <<= 1;
        /* A store right behind another would wait for the bus. */
        UNROLL for (int i = 0; i < WORDS; i++) {
            words[i] = x[i] = pinned(x[i] | (bits[i] & is_meant));
            sum ^= x[i];
        }
    } while (++at != end);
    return sum;
}

/* Takes `position` if the mask `wanted` is set and it is free; returns 1 if so, else 0. */
INLINE uint32_t take(block *blocks, const void *end, uint32_t *sum, uint32_t position,
                     uint32_t wanted) {
    const uint32_t before = *sum;
    *sum = mark(blocks, end, false, position, wanted);
    return (before ^ *sum) >> (position & 31);
}

NOINLINE void write_signs(int16_t *d, size_t n, const block *blocks, size_t positions) {
    size_t i = 0;
    for (; i < positions; i += 8) {
        const block *const at = blocks + i / BLOCK_POSITIONS;
        const uint32_t taken = at->taken[i / 32 % WORDS] >> i % 32;
        const uint32_t negative = at->negative[i / 32 % WORDS] >> i % 32;
        UNROLL for (int k = 0; k < 8; k++) {
            d[i + k] =
                (int16_t)((taken >> k & 1) | (uint32_t)((int32_t)(negative << (31 - k)) >> 31));
        }
    }
    zero_from(d, i, n);
}

void soft_scatter(int16_t *d, size_t n, const uint8_t *in, const placing *shape, void *scratch,
                  uint32_t reciprocal) {
    const placing how = *shape;
    const any_u16 *const candidates = prepare(in, shape, scratch);
    const uint32_t bound = (uint32_t)how.share * how.positions, weight = how.plus + how.minus;
    uint32_t hits = 0, sum = 0, waiting = 0, is_waiting = 0;
    for (size_t left = how.candidates, i = 0; left--; i++) {
        const uint32_t w = candidates[i], position = position_of(w, &how, reciprocal);
        const uint32_t wanted = mask_below(w, bound) & mask_below(hits, weight);
        const uint32_t hit = take(scratch, candidates, &sum, position, wanted);
        const uint32_t is_negative =
            mask_of(hit & (how.alternates ? hits : ~mask_below(hits, how.plus)));
        hits += hit;
        waiting |= position & is_negative;
        is_waiting |= is_negative;
        /* If signs alternate, at most one of two candidates in a row is negative. */
        if (!how.alternates || left % 2 == 0) {
            mark(scratch, candidates, true, waiting, is_waiting);
            waiting = is_waiting = 0;
        }
    }
    write_signs(d, n, scratch, how.positions);
}

void soft_distinct(int16_t *d, size_t n, const uint8_t *in, const placing *shape, void *scratch,
                   uint32_t reciprocal) {
    const placing how = *shape;
    const any_u16 *const candidates = prepare(in, shape, scratch);
    const uint32_t bound = (uint32_t)how.share * how.positions, weight = how.plus + how.minus;
    zero_from(d, 0, n);
    uint32_t hits = 0, sum = 0;
    for (size_t i = 0; i < how.candidates; i++) {
        const uint32_t w = candidates[i], position = position_of(w, &how, reciprocal);
        const uint32_t hit = take(scratch, candidates, &sum, position, mask_below(w, bound));
        const uint32_t entry = position & mask_of(hit);
        for (size_t j = 0; j < weight && j <= i; j++)
            d[j] |= (int16_t)(entry & mask_equal(j, hits));
        hits += hit;
    }
}

void soft_mark(uint32_t *bitmap, size_t positions, const any_u16 *candidates, size_t count) {
    enum { STRIP_POSITIONS = 32 * STRIP_WORDS };
    for (uint32_t start = 0; start < positions; start += STRIP_POSITIONS, bitmap += STRIP_WORDS) {
        const uint32_t width =
            positions - start < STRIP_POSITIONS ? positions - start : STRIP_POSITIONS;
        uint32_t strip[STRIP_WORDS];
        UNROLL for (int i = 0; i < STRIP_WORDS; i++) strip[i] = bitmap[i];
#pragma GCC unroll 2
        for (const any_u16 *next = candidates; next != candidates + count; next++) {
            const uint32_t place = *next - start;
            /* Bits 7, 6 and 5 of the place steer its bit down a tree, to one of the eight words. */
            uint32_t bits[STRIP_WORDS] = {opaque(place < width) << place % 32};
            UNROLL for (int level = 2; level >= 0; level--) {
                const uint32_t goes_up = opaque((uint32_t)((int32_t)(place << (26 - level)) >> 31));
                UNROLL for (int i = 0; i < STRIP_WORDS; i += 2 << level) {
                    bits[i + (1 << level)] = opaque(bits[i] & goes_up);
                    bits[i] ^= bits[i + (1 << level)];
                }
            }
            UNROLL for (int i = 0; i < STRIP_WORDS; i++) strip[i] = pinned(strip[i] | bits[i]);
        }
        UNROLL for (int i = 0; i < STRIP_WORDS; i++) bitmap[i] = strip[i];
    }
}
