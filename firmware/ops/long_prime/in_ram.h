/* long_prime.h on arrays in the workspace. Part of ops.h.
 *
 * A long_poly is 256 words. Those that were sampled or unpacked, products with a challenge and
 * their sums are exact signed values. An inverse transform lies in [0, q), and stays unreduced when
 * something small is added to it.
 */
#pragma once

#include "ops/declassify.h"
#include "ops/long_prime/long_codec.h"
#include "ops/long_prime/long_sample.h"

#define LONG_POLY_BYTES (2 * POLY_ENTRIES)
#define SHAKE256_BLOCK_BYTES 136

_Static_assert(RING_N == SOFT_LONG_N && RING_Q == SOFT_LONG_Q, "the kernels are for one ring");
_Static_assert(OPS_CHALLENGE_WEIGHT <= SOFT_MOST_CHALLENGE_WEIGHT, "the challenge is too heavy");
_Static_assert(LONG_POLY_BYTES >= sizeof(soft_challenge) &&
                   LONG_POLY_BYTES >= 4 * (RING_N + SOFT_LONG_OVERRUN) &&
                   SCRATCH_BYTES >= LONG_POLY_BYTES + SOFT_ROTATIONS_BYTES,
               "the workspace is too small for the kernels");

/* The scratch space holds a polynomial between two kernels, and bytes behind it. */
OPERATION long_poly long_stage(workspace *ws) { return scratch(ws, LONG_POLY_BYTES); }

OPERATION void *behind_long_stage(workspace *ws, size_t length) {
    return (uint8_t *)scratch(ws, LONG_POLY_BYTES + length) + LONG_POLY_BYTES;
}

OPERATION long_poly long_polys_new(workspace *ws, size_t count) {
    const long_poly first = (long_poly)poly_new(ws);
    while (--count) {
        poly_new(ws);
    }
    return first;
}

OPERATION long_poly long_poly_at(long_poly first, size_t index) {
    return first + index * (LONG_POLY_BYTES / 4);
}

/* Each of these defines the other handles, the transforms and the products with a challenge. It
 * also has multiply_entries, for a sampled spectrum, and challenge_commit, for a sampled challenge.
 */
#ifdef ENGINE_MULTIPLIES
#include "ops/long_prime/engine_staged.h"
#else
#include "ops/long_prime/ram_spectra.h"
#endif

/* This squeezes only the candidates that are missing, so the hash makes no needless block. */
OPERATION void hash_sample_multiply(workspace *ws, long_spectrum d, long_spectrum b,
                                    bool accumulate, kept_sample *kept, long_spectrum room) {
    const long_poly entries = kept ? kept->entries : long_stage(ws);
    void *const bytes = behind_long_stage(ws, 3 * RING_N);
    for (size_t count = 0; count < RING_N;) {
        const size_t words = (RING_N - count + 3) / 4 * 3;
        hash_squeeze(ws, bytes, 4 * words);
        count = soft_long_uniform(entries, count, bytes, words);
    }
    multiply_entries(ws, d, entries, b, accumulate, room);
}

OPERATION void kept_sample_multiply(workspace *ws, long_spectrum d, long_spectrum b,
                                    bool accumulate, const kept_sample *kept, long_spectrum room) {
    multiply_entries(ws, d, kept->entries, b, accumulate, room);
}

OPERATION void hash_sample_short(workspace *ws, long_poly d, unsigned eta) {
    enum { BYTES = SHAKE256_BLOCK_BYTES, WORDS = BYTES / 4 };
    any_u32 *const fields = behind_long_stage(ws, 2 * BYTES), *const marks = fields + WORDS;
    for (size_t count = 0; count < RING_N;) {
        hash_squeeze(ws, (uint8_t *)fields, BYTES);
        soft_mark_short(marks, fields, WORDS, eta);
        declassify_bytes(marks, BYTES);
        count = soft_long_short(d, count, fields, marks, WORDS, eta);
    }
}

OPERATION void hash_unpack_long(workspace *ws, long_poly d, unsigned width, uint32_t offset) {
    long_unpack(ws, d, squeezed(ws, FIELD_BYTES(RING_N, width)), width, offset);
}

OPERATION void hash_sample_challenge(workspace *ws, challenge c) {
    soft_challenge *const sampled = (soft_challenge *)long_stage(ws);
    uint8_t *const bytes = behind_long_stage(ws, SHAKE256_BLOCK_BYTES);
    const size_t length = SHAKE256_BLOCK_BYTES - sizeof sampled->signs;
    hash_squeeze(ws, bytes, sizeof sampled->signs);
    soft_challenge_begin(sampled, bytes);
    for (size_t count = 0; count < OPS_CHALLENGE_WEIGHT;) {
        hash_squeeze(ws, bytes, length);
        count = soft_challenge_place(sampled, count, bytes, length, OPS_CHALLENGE_WEIGHT);
    }
    challenge_commit(ws, c, sampled);
}

OPERATION void long_unpack(workspace *ws, long_poly d, const uint8_t *in, unsigned width,
                           uint32_t offset) {
    (void)ws;
    soft_long_unpack(d, in, width, offset);
}

OPERATION void long_pack(workspace *ws, uint8_t *out, long_poly a, unsigned width,
                         uint32_t offset) {
    (void)ws;
    soft_long_pack(out, a, width, offset);
}

OPERATION void long_pack_split(workspace *ws, uint8_t *high, uint8_t *low, long_poly t,
                               unsigned bits, long_poly room) {
    soft_split(room, t, bits);
    long_pack(ws, high, room, LONG_BITS - bits, 0);
    long_pack(ws, low, t, bits, 1 << (bits - 1));
}

OPERATION void hash_absorb_split(workspace *ws, const uint8_t *high, unsigned bits,
                                 long_poly room) {
    (void)room;
    hash_absorb(ws, high, FIELD_BYTES(RING_N, LONG_BITS - bits));
}

OPERATION void absorb_negated(workspace *ws, long_poly a, unsigned width) {
    uint8_t *const packed = scratch(ws, FIELD_BYTES(RING_N, width));
    long_pack(ws, packed, a, width, 0);
    hash_absorb(ws, packed, FIELD_BYTES(RING_N, width));
}

OPERATION void hash_absorb_high(workspace *ws, long_poly r, uint32_t gamma, long_poly room) {
    soft_high_parts(room, r, &SOFT_ROUNDING(gamma));
    absorb_negated(ws, room, HIGH_BITS(gamma));
}

OPERATION void long_start_hinted(workspace *ws, long_poly r, const hint_bits *hint, uint32_t gamma,
                                 long_poly room) {
    (void)ws, (void)r, (void)hint, (void)gamma, (void)room;
}

OPERATION void hash_absorb_hinted(workspace *ws, long_poly r, const hint_bits *hint, uint32_t gamma,
                                  long_poly room) {
    soft_use_hint(room, r, hint->words, &SOFT_ROUNDING(gamma));
    absorb_negated(ws, room, HIGH_BITS(gamma));
}

OPERATION void long_make_hint(workspace *ws, long_poly r, long_poly e, uint32_t gamma) {
    (void)ws;
    soft_make_hint(r, e, &SOFT_ROUNDING(gamma));
}

OPERATION void hint_write(workspace *ws, hint_bits *out, long_poly hint) {
    (void)ws;
    __builtin_memcpy(out, hint, sizeof *out);
}

OPERATION void require_short_fields(workspace *ws, const uint8_t *in, unsigned width, unsigned eta,
                                    long_poly room) {
    (void)eta, (void)room;
    ws->state.rejected |= soft_fields_exceed(in, width);
}

OPERATION void require_norm_below(workspace *ws, long_poly a, uint32_t bound) {
    ws->state.rejected |= soft_norm_reaches(a, bound);
}

OPERATION void require_low_below(workspace *ws, long_poly r, uint32_t gamma, uint32_t bound) {
    ws->state.rejected |= soft_low_reaches(r, bound, &SOFT_ROUNDING(gamma));
}

OPERATION bool checks_passed(workspace *ws) {
    const bool passed = reveal_verdict(ws);
    ws->state.rejected = 0;
    return passed;
}

OPERATION bool checks_and_hints_passed(workspace *ws, long_poly first, size_t count,
                                       unsigned most) {
    uint32_t ones = 0;
    for (size_t i = 0; i < count; i++) {
        ones += soft_count_ones(long_poly_at(first, i));
    }
    ws->state.rejected |= mask_below(most, ones) & 1;
    return checks_passed(ws);
}

OPERATION bool check_has_failed(workspace *ws) { return declassify_flag(!reveal_verdict(ws)); }
