/* long_prime.h at the level `full`. Part of ops.h.
 *
 * Coefficients lie from 0 to q - 1. High parts and hints are small enough for the codecs of
 * codec.h, which are faster than the long ones.
 */
#pragma once

#include "ops/long_prime/engine_unit.h"

/* The most that a command may squeeze. The odds that a sampler needs more are below 2^-30000. */
#define LONGEST_SQUEEZE 65535
/* The `step` and the `levels` of the roundings. */
#define DECOMPOSE(gamma) 2 * (gamma), (RING_Q - 1) / (2 * (gamma))
#define POWER2ROUND(bits) 1 << (bits), 1 << (LONG_BITS - (bits))

OPERATION long_poly long_polys_new(workspace *ws, size_t count) {
    const long_poly first = ws->registers_used;
    ws->registers_used += count;
    return first;
}

OPERATION long_poly long_poly_at(long_poly first, size_t index) { return first + index; }

OPERATION long_spectrum long_spectra_new(workspace *ws, size_t count) {
    return long_polys_new(ws, count);
}

OPERATION long_poly long_polys_sharing(workspace *ws, long_spectrum first, size_t count) {
    (void)ws, (void)count;
    return first;
}

OPERATION void long_ntt(workspace *ws, long_spectrum d, long_poly a) {
    (void)ws;
    engine_ntt_long(d, a, a, false, 1);
}

OPERATION void long_ntt_inverse(workspace *ws, long_poly d, long_spectrum a) {
    (void)ws;
    transform_back(d, a, false, false);
}

OPERATION void long_ntt_inverse_add(workspace *ws, long_poly d, long_spectrum a) {
    (void)ws;
    transform_back(d, a, false, true);
}

OPERATION void hash_sample_multiply(workspace *ws, long_spectrum d, long_spectrum b,
                                    bool accumulate, kept_sample *kept, long_spectrum room) {
    (void)ws, (void)kept;
    engine_sample_long(room, LONGEST_SQUEEZE);
    engine_ntt_multiply_long(d, room, b, accumulate);
}

OPERATION void kept_sample_multiply(workspace *ws, long_spectrum d, long_spectrum b,
                                    bool accumulate, const kept_sample *kept, long_spectrum room) {
    (void)ws, (void)d, (void)b, (void)accumulate, (void)kept, (void)room;
    __builtin_trap();
}

OPERATION void hash_sample_short(workspace *ws, long_poly d, unsigned eta) {
    (void)ws;
    engine_sample_short(d, eta, LONGEST_SQUEEZE);
}

OPERATION void hash_unpack_long(workspace *ws, long_poly d, unsigned width, uint32_t offset) {
    (void)ws;
    engine_load_long(d, width, true, ENGINE_PORT_HASH, power_of(offset),
                     FIELD_BYTES(RING_N, width));
}

OPERATION void hash_sample_challenge(workspace *ws, challenge c) {
    (void)ws;
    engine_sample_ball(c, OPS_CHALLENGE_WEIGHT, LONGEST_SQUEEZE);
    transform_in_place(c);
}

OPERATION void long_unpack(workspace *ws, long_poly d, const uint8_t *in, unsigned width,
                           uint32_t offset) {
    (void)ws;
    engine_load_long(d, width, true, ENGINE_PORT_CPU, power_of(offset), FIELD_BYTES(RING_N, width));
    transfer_in(in, FIELD_BYTES(RING_N, width));
}

OPERATION void long_pack(workspace *ws, uint8_t *out, long_poly a, unsigned width,
                         uint32_t offset) {
    (void)ws;
    engine_store_long(a, width, true, power_of(offset), FIELD_BYTES(RING_N, width));
    transfer_out(out, FIELD_BYTES(RING_N, width));
}

OPERATION void long_pack_split(workspace *ws, uint8_t *high, uint8_t *low, long_poly t,
                               unsigned bits, long_poly room) {
    engine_round_high(room, t, POWER2ROUND(bits));
    engine_round_low(t, t, POWER2ROUND(bits));
    poly_pack(high, room, LONG_BITS - bits, RING_N);
    long_pack(ws, low, t, bits, 1 << (bits - 1));
}

OPERATION void hash_absorb_split(workspace *ws, const uint8_t *high, unsigned bits,
                                 long_poly room) {
    (void)high;
    hash_absorb_packed(ws, room, LONG_BITS - bits, RING_N);
}

OPERATION void factor_unpack(workspace *ws, factor d, const uint8_t *in, unsigned width,
                             uint32_t offset) {
    long_unpack(ws, d, in, width, offset);
    transform_in_place(d);
}

OPERATION void challenge_multiply(workspace *ws, long_poly d, challenge c, factor f, unsigned width,
                                  uint32_t offset, long_spectrum room) {
    (void)ws, (void)width, (void)offset;
    engine_ntt_multiply_long(room, f, c, false);
    transform_back(d, room, false, false);
}

OPERATION void challenge_multiply_add(workspace *ws, long_poly d, challenge c, factor f,
                                      unsigned width, uint32_t offset, long_spectrum room) {
    (void)ws, (void)width, (void)offset;
    engine_ntt_multiply_long(room, f, c, false);
    transform_back(d, room, false, true);
}

OPERATION void challenge_multiply_subtract(workspace *ws, long_poly d, challenge c, factor f,
                                           unsigned width, uint32_t offset, long_spectrum room) {
    (void)ws, (void)width, (void)offset;
    engine_ntt_multiply_long(room, f, c, false);
    transform_back(d, room, true, true);
}

OPERATION void long_ntt_inverse_less_high(workspace *ws, long_poly d, long_spectrum a, challenge c,
                                          const uint8_t *high, unsigned bits, long_spectrum room) {
    poly_unpack(room, high, FIELD_BYTES(RING_N, LONG_BITS - bits), LONG_BITS - bits, RING_N);
    add_weighted_product(a, c, room, RING_Q - (1 << bits));
    long_ntt_inverse(ws, d, a);
}

OPERATION void hash_absorb_high(workspace *ws, long_poly r, uint32_t gamma, long_poly room) {
    engine_round_high(room, r, DECOMPOSE(gamma));
    hash_absorb_packed(ws, room, HIGH_BITS(gamma), RING_N);
}

OPERATION void long_start_hinted(workspace *ws, long_poly r, const hint_bits *hint, uint32_t gamma,
                                 long_poly room) {
    (void)ws;
    poly_unpack(room, (const uint8_t *)hint, sizeof *hint, 1, RING_N);
    engine_use_hint(r, r, room, DECOMPOSE(gamma));
}

OPERATION void hash_absorb_hinted(workspace *ws, long_poly r, const hint_bits *hint, uint32_t gamma,
                                  long_poly room) {
    (void)hint, (void)room;
    hash_absorb_packed(ws, r, HIGH_BITS(gamma), RING_N);
}

OPERATION void long_make_hint(workspace *ws, long_poly r, long_poly e, uint32_t gamma) {
    (void)ws;
    engine_make_hint(r, r, e, DECOMPOSE(gamma));
}

OPERATION void hint_write(workspace *ws, hint_bits *out, long_poly hint) {
    (void)ws;
    poly_pack((uint8_t *)out, hint, 1, RING_N);
}

OPERATION void require_short_fields(workspace *ws, const uint8_t *in, unsigned width, unsigned eta,
                                    long_poly room) {
    poly_unpack(room, in, FIELD_BYTES(RING_N, width), width, RING_N);
    require_bounded(ws, room, 2 * eta);
}

OPERATION void require_norm_below(workspace *ws, long_poly a, uint32_t bound) {
    (void)ws;
    engine_check_norm(a, bound - 1);
}

OPERATION void require_low_below(workspace *ws, long_poly r, uint32_t gamma, uint32_t bound) {
    (void)ws;
    engine_check_low(r, gamma - bound + 1, DECOMPOSE(gamma));
}

/* The engine counts the ones as it makes the hints. */
OPERATION bool checks_and_hints_passed(workspace *ws, long_poly first, size_t count,
                                       unsigned most) {
    (void)ws, (void)first, (void)count;
    engine_report_checks(most, 1);
    return transfer_word_out();
}

OPERATION bool checks_passed(workspace *ws) { return checks_and_hints_passed(ws, 0, 0, 0); }

OPERATION bool check_has_failed(workspace *ws) {
    (void)ws;
    return false;
}
