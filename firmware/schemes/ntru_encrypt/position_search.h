/* Taking positions from a stream of draws until there are enough, in constant time. Part of kem.c.
 *
 * Each draw has six 10-bit fields, and a field below the polynomial's length names a position. The
 * specification reads draws until it has a given number of different positions. Here a binary
 * search over a fixed number of draws finds the one at which it would stop. Each step tries the
 * first half of the draws that remain, and keeps that half's positions if they are still too few.
 * The halves add up to the whole, so the search reads about as many fields as one pass would.
 */
#pragma once

#include "generator.h"
#include "ops/placing.h"

#define FIELDS 6
#define FIELD_BITS 10
/* The draws that one call of positions_mark takes. */
#define BATCH_DRAWS 128

typedef struct {
    uint32_t bitmap[POSITION_WORDS(NTRU_N)];
    uint32_t count;
} position_set;

typedef struct {
    /* The polynomial's length, which is public. All else is secret. */
    unsigned length;
    position_set taken;
    /* The index of the draw at which the last search stopped. */
    uint32_t last_draw;
    /* Room for one step. */
    position_set trial;
    draw remaining[(MOST_SLOTS + 1) / 2];
    uint32_t field_pairs[BATCH_DRAWS * FIELDS / 2];
} position_search;

_Static_assert(NTRU_BLIND_DRAWS <= MOST_SLOTS, "`remaining` must hold half of any stream");

INLINE uint32_t field(draw number, unsigned i) {
    const unsigned at = FIELD_BITS * i;
    const uint32_t shifted = at + FIELD_BITS <= 32 ? number.low >> at
                             : at < 32             ? number.low >> at | number.high << (32 - at)
                                                   : number.high >> (at - 32);
    return shifted % (1 << FIELD_BITS);
}

INLINE uint32_t chosen(uint32_t mask, uint32_t if_set, uint32_t if_clear) {
    return if_clear ^ ((if_clear ^ if_set) & mask);
}

/* The ones are summed in four lanes of a byte, to each of which a word adds at most 8. */
INLINE uint32_t count_ones(const uint32_t *words, unsigned count) {
    _Static_assert(8 * POSITION_WORDS(NTRU_N) < 256, "a lane would overflow");
    uint32_t lanes = 0;
#pragma GCC unroll 2
    for (unsigned i = 0; i < count; i++) {
        const uint32_t pairs = words[i] - (words[i] >> 1 & 0x55555555);
        const uint32_t nibbles = (pairs & 0x33333333) + (pairs >> 2 & 0x33333333);
        lanes += (nibbles + (nibbles >> 4)) & 0x0f0f0f0f;
    }
    const uint32_t halves = (lanes & 0x00ff00ff) + (lanes >> 8 & 0x00ff00ff);
    return (halves + (halves >> 16)) & 0xffff;
}

OPERATION void search_begin(position_search *s, unsigned length) {
    s->length = length;
    wipe_words(&s->taken, sizeof s->taken);
}

/* Take the positions of all `count` draws if that leaves fewer than `target`. Returns a mask that
 * says whether it did. */
NOINLINE uint32_t take_if_too_few(workspace *ws, position_search *s, const draw *draws,
                                  unsigned count, uint32_t target) {
    const unsigned words = POSITION_WORDS(s->length);
    memcpy(s->trial.bitmap, s->taken.bitmap, 4 * words);
    for (const draw *const end = draws + count; draws != end;) {
        const draw *const batch_end = end - draws > BATCH_DRAWS ? draws + BATCH_DRAWS : end;
        uint32_t *pair = s->field_pairs;
        while (draws != batch_end) {
            const draw number = *draws++;
            UNROLL for (unsigned i = 0; i < FIELDS; i += 2) {
                *pair++ = field(number, i) | field(number, i + 1) << 16;
            }
        }
        positions_mark(ws, s->trial.bitmap, s->length, (const any_u16 *)s->field_pairs,
                       2 * (pair - s->field_pairs));
    }
    s->trial.count = count_ones(s->trial.bitmap, words);

    const uint32_t is_too_few = mask_below(s->trial.count, target);
    for (unsigned i = 0; i < words; i++) {
        s->taken.bitmap[i] = chosen(is_too_few, s->trial.bitmap[i], s->taken.bitmap[i]);
    }
    s->taken.count = chosen(is_too_few, s->trial.count, s->taken.count);
    return is_too_few;
}

/* Take one position, if the mask `is_wanted` is set. */
NOINLINE void take_position(position_search *s, uint32_t position, uint32_t is_wanted) {
    const uint32_t bit = 1u << position % 32 & is_wanted & mask_below(position, s->length);
    uint32_t added = 0;
    for (unsigned i = 0; i < POSITION_WORDS(s->length); i++) {
        const uint32_t fresh = bit & mask_equal(i, position / 32) & ~s->taken.bitmap[i];
        s->taken.bitmap[i] |= fresh;
        added |= fresh;
    }
    s->taken.count += added >> position % 32;
}

/* Take `more` new positions from draws `first` to `end` - 1. With `uses_whole_draws` the last draw
 * gives all its fields, and so up to five positions too many. Returns a mask that is set if the
 * draws ran out. */
NOINLINE uint32_t search_take(workspace *ws, position_search *s, const draw *draws, unsigned first,
                              unsigned end, unsigned more, bool uses_whole_draws) {
    const uint32_t target = s->taken.count + more;
    const draw *remaining = draws + first;
    s->last_draw = first;
    for (unsigned count = end - first; count > 1; remaining = s->remaining) {
        const unsigned half = count / 2;
        const uint32_t is_taken = take_if_too_few(ws, s, remaining, half, target);
        s->last_draw += half & is_taken;
        count -= half;
        for (unsigned i = 0; i < count; i++) {
            const draw earlier = remaining[i], later = remaining[half + i];
            s->remaining[i] = (draw){chosen(is_taken, later.low, earlier.low),
                                     chosen(is_taken, later.high, earlier.high)};
        }
    }
    UNROLL for (unsigned i = 0; i < FIELDS; i++) {
        take_position(s, field(*remaining, i),
                      mask_of(uses_whole_draws) | mask_below(s->taken.count, target));
    }
    return mask_below(s->taken.count, target);
}
