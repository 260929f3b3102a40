/* The three samplers: Pick for F, g and the padding, Blind for r, and Mask. Part of kem.c.
 *
 * The specification has each read its stream until it is done. Here each reads a fixed amount,
 * which family.py gives, and makes the same polynomial with no branch or address that depends on a
 * secret. If that amount was too little, which is less likely than 2^-128 in a call, the call must
 * fail.
 */
#pragma once

#include "position_search.h"

#define LINK_DRAWS (DIGEST_BYTES / sizeof(draw))
#define LINKS_FOR(bytes) (((bytes) + DIGEST_BYTES - 1) / DIGEST_BYTES)
#define BLIND_LINKS LINKS_FOR(sizeof(draw) * NTRU_BLIND_DRAWS)
#define MASK_LINKS LINKS_FOR(4 * NTRU_MASK_WORDS)
/* Mask's digits take two bits each. */
#define WORD_DIGITS 16
#define MASK_DIGIT_WORDS ((NTRU_N + WORD_DIGITS - 1) / WORD_DIGITS)
/* Covers any function here with what it calls at the level `full`. */
#define SAMPLER_STACK_BYTES 512

_Static_assert(MASK_LINKS <= BLIND_LINKS, "the chain must hold Mask's stream too");

typedef struct {
    /* A mask, which is set once any sampler has run out of its stream. */
    uint32_t ran_out;
    /* The end of the generator's slots in Pick's last search, which is public. */
    unsigned slots_searched;
    position_search search;
    position_set ones;
    uint32_t mask_digits[MASK_DIGIT_WORDS];
    union {
        /* SHA-512 digests, each the hash of the one before. */
        draw chain[BLIND_LINKS * LINK_DRAWS];
        /* Pick's polynomial in base 3, up to a whole byte of the secret key. */
        uint8_t digits[5 * TRIT_BYTES(NTRU_N)];
    };
} sampler;

OPERATION void sampler_begin(sampler *s) { s->ran_out = s->slots_searched = 0; }

OPERATION void sampler_wipe(sampler *s) {
    ops_await_transfers();
    wipe_words(s, sizeof *s);
    wipe_stack(SAMPLER_STACK_BYTES);
    /* The generator wipes its own frames. */
    call_reaches(SAMPLER_STACK_BYTES + GENERATOR_STACK_BYTES + WIPE_STACK_FRAME_BYTES);
}

/* The fewest draws that can give so many positions. */
#define FEWEST_DRAWS(positions) (((positions) + FIELDS - 1) / FIELDS)

/* A search among the generator's slots. Those before `first` are sure to be used already. */
typedef struct {
    uint16_t first, end;
} slot_range;

typedef struct {
    uint16_t length, ones;
    slot_range for_ones, for_minus_ones;
} pick_shape;

/* A Pick that follows at least `earlier` draws. Counted from the generator's first, it must find
 * its ones within `plus_draws`, and its minus ones within `draws`. */
#define PICK_SHAPE(length, ones, earlier, plus_draws, draws)                                       \
    {                                                                                              \
        length, ones, {earlier, SLOTS_FOR(plus_draws)}, {                                          \
            (earlier) + FEWEST_DRAWS(ones), SLOTS_FOR(draws)                                       \
        }                                                                                          \
    }

/* Take `more` positions from these slots, after those that earlier searches have used. */
OPERATION void pick_positions(workspace *ws, sampler *s, draw *slots, slot_range range,
                              unsigned more) {
    for (unsigned i = range.first; i < s->slots_searched; i++) {
        slots[i] = voided_if(~mask_below(s->search.last_draw, opaque(i)), slots[i]);
    }
    s->ran_out |= search_take(ws, &s->search, slots, range.first, range.end, more, false);
    s->slots_searched = range.end;
}

/* Pick(length, ones): `ones` of the digits become 1, as many become 2, and the others 0. */
NOINLINE void pick(workspace *ws, sampler *s, uint8_t *digits, draw *slots,
                   const pick_shape *shape) {
    search_begin(&s->search, shape->length);
    pick_positions(ws, s, slots, shape->for_ones, shape->ones);
    s->ones = s->search.taken;
    pick_positions(ws, s, slots, shape->for_minus_ones, shape->ones);

    uint8_t *const end = digits + shape->length;
    for (unsigned word = 0; digits != end; word++) {
        uint32_t taken = s->search.taken.bitmap[word], ones = s->ones.bitmap[word];
        uint8_t *const word_end = end - digits > 32 ? digits + 32 : end;
#pragma GCC unroll 4
        for (; digits != word_end; taken >>= 1, ones >>= 1) {
            *digits++ = 2 * (taken & 1) - (ones & 1);
        }
    }
}

OPERATION void clear_digits(sampler *s) {
    ops_await_transfers();
    wipe_words(s->digits, sizeof s->digits);
}

/* The running hash has absorbed a seed. The chain becomes H(seed), H(H(seed)) and so on. */
NOINLINE void make_chain(workspace *ws, sampler *s, unsigned links) {
    uint8_t *link = (uint8_t *)s->chain;
    hash_squeeze(ws, link, DIGEST_BYTES);
    for (; links > 1; links--, link += DIGEST_BYTES) {
        hash_begin(ws, ENGINE_HASH_SHA512);
        hash_absorb(ws, link, DIGEST_BYTES);
        hash_squeeze(ws, link + DIGEST_BYTES, DIGEST_BYTES);
    }
    ops_await_transfers();
}

/* The second search may meet draws that the first has used. Their positions are taken already. */
NOINLINE void blind_positions(workspace *ws, sampler *s) {
    search_begin(&s->search, NTRU_N);
    s->ran_out |= search_take(ws, &s->search, s->chain, 0, NTRU_BLIND_PLUS_DRAWS, NTRU_D + 1, true);
    s->ones = s->search.taken;
    s->ran_out |= search_take(ws, &s->search, s->chain, FEWEST_DRAWS(NTRU_D + 1), NTRU_BLIND_DRAWS,
                              NTRU_D, true);
}

OPERATION void poly_from_set(poly d, const position_set *set) {
    poly_unpack(d, (const uint8_t *)set->bitmap, FIELD_BYTES(NTRU_N, 1), 1, NTRU_N);
}

/* r = 3 Blind(the two digests). `room` is overwritten. */
OPERATION void blind(workspace *ws, sampler *s, poly r, secret first, secret second, poly room) {
    hash_begin(ws, ENGINE_HASH_SHA512);
    hash_absorb_secret(ws, first, DIGEST_BYTES);
    hash_absorb_secret(ws, second, DIGEST_BYTES);
    make_chain(ws, s, BLIND_LINKS);
    blind_positions(ws, s);

    /* A position that is taken has -1, unless it is among the ones. */
    poly_from_set(room, &s->ones);
    poly_from_set(r, &s->search.taken);
    poly_scale_add(r, -2, room, r, MOD_WORD);
    poly_scale(r, -3, r, MOD_WORD);
}

/* The two-bit groups of a word that are not 3, moved together. */
typedef struct {
    uint32_t bits, width;
} kept_groups;

INLINE kept_groups drop_threes(uint32_t word) {
    const uint32_t is_kept = ~(word & word >> 1) & 0x55555555;
    const uint32_t groups = word & 3 * is_kept, widths = 2 * is_kept;
    kept_groups kept = {0, 0};
    UNROLL for (int at = 30; at >= 0; at -= 2) {
        const uint32_t width = opaque(widths >> at & 2);
        kept.bits = pinned(kept.bits << width | (groups >> at & 3));
        kept.width = pinned(kept.width + width);
    }
    return kept;
}

/* mask_digits[index] |= bits, where the secret index comes from the chain's first `words_read`
 * words. It is at most their number, and the words that are left must be able to fill the rest. */
INLINE void merge_digits(sampler *s, unsigned words_read, uint32_t index, uint32_t bits) {
    enum { SPARE_WORDS = NTRU_MASK_WORDS - NTRU_N / WORD_DIGITS };
    const unsigned first = words_read > SPARE_WORDS ? words_read - SPARE_WORDS : 0;
    const unsigned end = words_read < MASK_DIGIT_WORDS ? words_read + 1 : MASK_DIGIT_WORDS;
#pragma GCC unroll 4
    for (unsigned i = first; i < end; i++) {
        s->mask_digits[i] |= bits & mask_equal(i, index);
    }
}

/* Gather the first NTRU_N two-bit groups of the chain that are not 3. */
NOINLINE void gather_mask_digits(sampler *s) {
    const any_u32 *const words = (const any_u32 *)s->chain;
    wipe_words(s->mask_digits, sizeof s->mask_digits);
    /* The bits gathered so far, and those of them that do not fill a word yet. */
    uint32_t filled = 0, last_word = 0;
    for (unsigned i = 0; i < NTRU_MASK_WORDS; i++) {
        const kept_groups kept = drop_threes(words[i]);
        const uint32_t used = filled % 32, overflow = kept.bits >> 1 >> (31 - used);
        last_word |= kept.bits << used;
        merge_digits(s, i, filled / 32, last_word);
        last_word = chosen(mask_below(used + kept.width, 32), last_word, overflow);
        filled += kept.width;
    }
    merge_digits(s, NTRU_MASK_WORDS, filled / 32, last_word);
    s->ran_out |= mask_below(filled, 2 * NTRU_N);
}

/* d = Mask(t). */
OPERATION void mask(workspace *ws, sampler *s, poly d, poly t) {
    /* t is hashed with its coefficients in [0, q). */
    poly_affine(d, 1, t, -RING_Q / 2, MOD_Q);
    poly_affine(d, 1, d, RING_Q / 2, MOD_WORD);
    hash_begin(ws, ENGINE_HASH_SHA512);
    hash_absorb_packed(ws, d, 16, NTRU_N);
    const secret seed = hash_squeeze_secret(ws, DIGEST_BYTES);

    hash_begin(ws, ENGINE_HASH_SHA512);
    hash_absorb_secret(ws, seed, DIGEST_BYTES);
    make_chain(ws, s, MASK_LINKS);
    gather_mask_digits(s);
    poly_unpack(d, (const uint8_t *)s->mask_digits, FIELD_BYTES(NTRU_N, 2), 2, NTRU_N);
    poly_affine(d, 1, d, -1, MOD_3);
}
