#include "ops/soft/place.h"

#include "ops/soft/compiler.h"
#include "ops/soft/poly.h"

/* Every candidate visits every word of two bitmaps: positions that are taken, and those of them
 * that are negative. A block holds WORDS words of each. */
enum { WORDS = 4, BLOCK_POSITIONS = 32 * WORDS };

typedef struct {
    any_u32 taken[WORDS], negative[WORDS];
} block;

/* All ones if a < b, for numbers below 2^31. */
INLINE uint32_t below(uint32_t a, uint32_t b) { return opaque((uint32_t)((int32_t)(a - b) >> 31)); }

/* Clears the bitmaps at the start of the scratch space, and decodes the candidates behind them. */
static any_u16 *prepare(const uint8_t *in, const placing *how, block *blocks) {
    block *const end = blocks + (how->positions + BLOCK_POSITIONS - 1) / BLOCK_POSITIONS;
    for (block *at = blocks; at != end; at++) {
        UNROLL for (int i = 0; i < WORDS; i++) at->taken[i] = at->negative[i] = 0;
    }
    const size_t count = how->candidates, length = (count * how->width + 7) / 8;
    if (how->big_endian)
        soft_unpack_be((int16_t *)end, count, in, length, how->width, count);
    else
        soft_unpack((int16_t *)end, count, in, length, how->width, count);
    return (any_u16 *)end;
}

/* The reciprocal exceeds 2^31 / divisor by at most 1, so the quotient is exact for 16-bit w. */
INLINE uint32_t position_of(uint32_t w, const placing *how, uint32_t reciprocal) {
    const uint32_t quotient = (uint32_t)((uint64_t)(2 * w) * reciprocal >> 32);
    return how->modulo ? w - quotient * how->positions : quotient;
}

/* Takes `position` if the mask `wanted` is set and it is free; returns 1 if so, else 0. */
INLINE uint32_t take(block *at, const block *end, uint32_t position, uint32_t wanted,
                     uint32_t negative) {
    const uint32_t bit = (1u << (position & 31)) & wanted;
    const uint32_t word = 1u << (position >> 5 & (WORDS - 1));
    uint32_t bits[WORDS], blocks = 1u << (position / BLOCK_POSITIONS & 31), raised = 0;
    UNROLL for (int i = 0; i < WORDS; i++) bits[i] = bit & mask_of(word >> i);
    do {
        const uint32_t is_meant = mask_of(blocks);
        blocks >>= 1;
        UNROLL for (int i = 0; i < WORDS; i++) {
            const uint32_t before = at->taken[i], after = before | (bits[i] & is_meant);
            const uint32_t added = opaque(after) ^ before;
            at->taken[i] = after;
            at->negative[i] |= added & negative;
            raised |= added;
        }
    } while (++at != end);
    return raised >> (position & 31);
}

void soft_scatter(int16_t *d, size_t n, const uint8_t *in, const placing *shape, void *scratch,
                  uint32_t reciprocal) {
    const placing how = *shape;
    const any_u16 *const candidates = prepare(in, shape, scratch);
    const uint32_t bound = (uint32_t)how.share * how.positions, weight = how.plus + how.minus;
    uint32_t hits = 0;
    for (size_t i = 0; i < how.candidates; i++) {
        const uint32_t w = candidates[i], wanted = below(w, bound) & below(hits, weight);
        const uint32_t negative = how.alternates ? mask_of(hits) : ~below(hits, how.plus);
        hits += take(scratch, (const block *)candidates, position_of(w, &how, reciprocal), wanted,
                     negative);
    }

    size_t i = 0;
    for (; i < how.positions; i += 32) {
        const block *const at = (const block *)scratch + i / BLOCK_POSITIONS;
        uint32_t taken = at->taken[i / 32 % WORDS], negative = at->negative[i / 32 % WORDS];
        const int16_t *const end = d + (i + 32 < n ? i + 32 : n);
        for (int16_t *out = d + i; out != end; taken >>= 1, negative >>= 1)
            *out++ = (int16_t)((taken & 1) | -(negative & 1));
    }
    for (; i < n; i++)
        d[i] = 0;
}

void soft_distinct(int16_t *d, size_t n, const uint8_t *in, const placing *shape, void *scratch,
                   uint32_t reciprocal) {
    const placing how = *shape;
    const any_u16 *const candidates = prepare(in, shape, scratch);
    const uint32_t bound = (uint32_t)how.share * how.positions, weight = how.plus + how.minus;
    for (size_t j = 0; j < n; j++)
        d[j] = 0;
    uint32_t hits = 0;
    for (size_t i = 0; i < how.candidates; i++) {
        const uint32_t w = candidates[i], position = position_of(w, &how, reciprocal);
        const uint32_t hit = take(scratch, (const block *)candidates, position, below(w, bound), 0);
        const uint32_t entry = position & mask_of(hit);
        for (size_t j = 0; j < weight && j <= i; j++)
            d[j] |= (int16_t)(entry & below(opaque(j) ^ hits, 1));
        hits += hit;
    }
}
