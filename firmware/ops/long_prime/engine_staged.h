/* Long spectra at the levels `mul` and `hash`, where they cross as 32-bit words. Part of ops.h. */
#pragma once

#include "ops/long_prime/engine_unit.h"

_Static_assert(OPS_LONG_SPECTRA + OPS_FACTORS <= ENGINE_REGISTERS_NEEDED, "too many spectra");

#define WORDS_BYTES (4 * RING_N)
/* No product with a challenge has a larger norm. */
#define PRODUCT_OFFSET (1 << 21)

/* The words lie from -q to q - 1. */
OPERATION void send_words(long_spectrum d, const any_i32 *words) {
    engine_load_long(d, 32, false, ENGINE_PORT_CPU, 0, WORDS_BYTES);
    transfer_in((const uint8_t *)words, WORDS_BYTES);
}

/* With an offset of 0, the words are residues. Otherwise each is `offset` less the centred
 * coefficient. */
OPERATION void receive_words(long_poly words, long_spectrum a, uint32_t offset) {
    engine_store_long(a, 32, offset != 0, offset ? power_of(offset) : 0, WORDS_BYTES);
    transfer_out((uint8_t *)words, WORDS_BYTES);
}

OPERATION long_spectrum long_spectra_new(workspace *ws, size_t count) {
    const long_spectrum first = ws->spectra_used;
    ws->spectra_used += count;
    return first;
}

OPERATION long_poly long_polys_sharing(workspace *ws, long_spectrum first, size_t count) {
    (void)first;
    return long_polys_new(ws, count);
}

OPERATION void long_ntt(workspace *ws, long_spectrum d, long_poly a) {
    (void)ws;
    send_words(d, a);
    transform_in_place(d);
}

OPERATION void long_ntt_inverse(workspace *ws, long_poly d, long_spectrum a) {
    (void)ws;
    transform_back(a, a, false, false);
    receive_words(d, a, 0);
}

OPERATION void long_ntt_inverse_add(workspace *ws, long_poly d, long_spectrum a) {
    long_ntt_inverse(ws, long_stage(ws), a);
    soft_long_add(d, long_stage(ws));
}

OPERATION void multiply_entries(workspace *ws, long_spectrum d, const any_i32 *entries,
                                long_spectrum b, bool accumulate, long_spectrum room) {
    (void)ws;
    send_words(room, entries);
    engine_ntt_multiply_long(d, room, b, accumulate);
}

OPERATION void challenge_commit(workspace *ws, challenge c, const soft_challenge *sampled) {
    (void)ws;
    send_words(c, sampled->coefficients);
    transform_in_place(c);
}

OPERATION void factor_unpack(workspace *ws, factor d, const uint8_t *in, unsigned width,
                             uint32_t offset) {
    long_unpack(ws, long_stage(ws), in, width, offset);
    long_ntt(ws, d, long_stage(ws));
}

/* d = c * f or minus that, plus d if `adds`. The engine's offset spares the CPU the centring. */
OPERATION void receive_product(workspace *ws, long_poly d, challenge c, factor f,
                               long_spectrum room, bool negates, bool adds) {
    const long_poly reflected = long_stage(ws);
    engine_ntt_multiply_long(room, f, c, false);
    transform_back(room, room, negates, false);
    receive_words(reflected, room, PRODUCT_OFFSET);
#pragma GCC unroll 8
    for (size_t i = 0; i < RING_N; i++) {
        d[i] = (adds ? d[i] : 0) + PRODUCT_OFFSET - reflected[i];
    }
}

OPERATION void challenge_multiply(workspace *ws, long_poly d, challenge c, factor f, unsigned width,
                                  uint32_t offset, long_spectrum room) {
    (void)width, (void)offset;
    receive_product(ws, d, c, f, room, false, false);
}

OPERATION void challenge_multiply_add(workspace *ws, long_poly d, challenge c, factor f,
                                      unsigned width, uint32_t offset, long_spectrum room) {
    (void)width, (void)offset;
    receive_product(ws, d, c, f, room, false, true);
}

OPERATION void challenge_multiply_subtract(workspace *ws, long_poly d, challenge c, factor f,
                                           unsigned width, uint32_t offset, long_spectrum room) {
    (void)width, (void)offset;
    receive_product(ws, d, c, f, room, true, true);
}

OPERATION void long_ntt_inverse_less_high(workspace *ws, long_poly d, long_spectrum a, challenge c,
                                          const uint8_t *high, unsigned bits, long_spectrum room) {
    /* With an offset of 0, the fields come out negated. */
    long_unpack(ws, long_stage(ws), high, LONG_BITS - bits, 0);
    send_words(room, long_stage(ws));
    add_weighted_product(a, c, room, 1 << bits);
    long_ntt_inverse(ws, d, a);
}
