/* ntt.h at the level `full`. Part of ops.h. */
#pragma once

#include "ops/ntt/engine_unit.h"

#define ROW_ENTRIES 8
/* The most that a command may squeeze. The odds that a sampler needs more are below 2^-30000. */
#define LONGEST_SQUEEZE 65535

OPERATION spectrum spectra_new(workspace *ws, size_t count) {
    const spectrum first = ws->registers_used;
    ws->registers_used += count;
    return first;
}

OPERATION void ntt_send_roots(workspace *ws) {
    (void)ws;
    send_roots(SPARE_REGISTER);
}

OPERATION void ntt_forward(spectrum d, poly a) {
    make_room_in_long_ring();
    engine_ntt(d, a, a, false, 1);
}

OPERATION void ntt_inverse_plus(poly d, spectrum a, poly b) {
    make_room_in_long_ring();
    engine_ntt_inverse(d, a, b, true, INVERSE_SCALE);
}

OPERATION void ntt_inverse_minus(poly d, spectrum a, poly b) {
    engine_combine(b, b, b, false, RING_Q - 1);
    ntt_inverse_plus(d, a, b);
}

OPERATION void ntt_inverse_add(workspace *ws, poly d, spectrum a) {
    (void)ws;
    ntt_inverse_plus(d, a, d);
}

OPERATION void ntt_inverse_subtract(workspace *ws, poly d, spectrum a) {
    (void)ws;
    make_room_in_long_ring();
    engine_ntt_inverse(d, a, d, true, RING_Q - INVERSE_SCALE);
}

OPERATION void poly_bit_reverse(poly d, poly a) { spectrum_bit_reverse(d, a); }

OPERATION void hash_sample_noise(workspace *ws, poly d, size_t first, size_t count, unsigned eta) {
    (void)ws;
    make_room_in_long_ring();
    engine_sample_binomial(d, first / ROW_ENTRIES, (first + count) / ROW_ENTRIES - 1, 2 * eta,
                           FIELD_BYTES(count, 2 * eta));
}

OPERATION void hash_sample_noise_spectrum(workspace *ws, spectrum d, unsigned eta) {
    hash_sample_noise(ws, d, 0, RING_N, eta);
    ntt_forward(d, d);
}

OPERATION void hash_sample_spectrum(workspace *ws, spectrum d, size_t first, size_t count,
                                    unsigned width, uint32_t bound) {
    (void)ws;
    make_room_in_long_ring();
    engine_sample_uniform(d, first / ROW_ENTRIES, (first + count) / ROW_ENTRIES - 1,
                          width == 12 ? 12 : 16, bound - 1, LONGEST_SQUEEZE);
}

OPERATION void spectrum_unpack(workspace *ws, spectrum d, const uint8_t *in) {
    (void)ws;
    poly_unpack(d, in, SPECTRUM_BYTES, RING_BITS, RING_N);
}

OPERATION void spectrum_unpack_absorbing(workspace *ws, spectrum d, const uint8_t *in) {
    spectrum_unpack(ws, d, in);
    hash_absorb_spectrum(ws, d, in);
}

OPERATION void require_reduced(workspace *ws, spectrum a) { require_bounded(ws, a, RING_Q - 1); }

OPERATION void spectrum_pack(workspace *ws, uint8_t *out, spectrum a) {
    (void)ws;
    poly_pack(out, a, RING_BITS, RING_N);
}

OPERATION void spectrum_pack_twice(workspace *ws, uint8_t *out, uint8_t *copy, spectrum a) {
    (void)ws;
    store_twice(out, copy, SPECTRUM_BYTES, a, ENGINE_FORMAT_BITS, RING_BITS, RING_N);
}

OPERATION void hash_absorb_spectrum(workspace *ws, spectrum a, const uint8_t *packed) {
    (void)packed;
    hash_absorb_packed(ws, a, RING_BITS, RING_N);
}

OPERATION void require_spectrum(workspace *ws, const uint8_t *expected, spectrum a) {
    require_packed(ws, expected, a, RING_BITS, RING_N);
}

OPERATION void poly_start_compress(poly a, unsigned width) { engine_compress(a, a, width); }

OPERATION void poly_finish_compress(uint8_t *out, poly a, unsigned width) {
    poly_pack(out, a, width, RING_N);
}

OPERATION void poly_finish_compress_twice(uint8_t *out, uint8_t *copy, poly a, unsigned width) {
    store_twice(out, copy, FIELD_BYTES(RING_N, width), a, ENGINE_FORMAT_BITS, width, RING_N);
}

OPERATION void poly_decompress(poly d, const uint8_t *in, unsigned width) {
    poly_unpack(d, in, FIELD_BYTES(RING_N, width), width, RING_N);
    engine_decompress(d, d, width);
}

OPERATION void poly_decompress_absorbing(workspace *ws, poly d, const uint8_t *in, unsigned width,
                                         spectrum room) {
    poly_unpack(room, in, FIELD_BYTES(RING_N, width), width, RING_N);
    hash_absorb_packed(ws, room, width, RING_N);
    engine_decompress(d, room, width);
}

OPERATION void require_compressed(workspace *ws, const uint8_t *expected, poly a, unsigned width) {
    require_packed(ws, expected, a, width, RING_N);
}

/* A message is a polynomial of bits. A longer ring repeats them, by way of the spare register. */
#define MESSAGE_REPEATS (RING_N > MESSAGE_BITS)
#define LOG_MESSAGE_BITS 8

OPERATION secret message_room(secret m) { return MESSAGE_REPEATS ? SPARE_REGISTER : m; }

OPERATION void message_commit(secret m) {
    if (MESSAGE_REPEATS) {
        make_room_in_long_ring();
        engine_repeat(m, SPARE_REGISTER, LOG_MESSAGE_BITS);
    }
}

OPERATION void message_read(secret m, const uint8_t *in) {
    poly_unpack(message_room(m), in, MESSAGE_BYTES, 1, MESSAGE_BITS);
    message_commit(m);
}

OPERATION void hash_squeeze_message(workspace *ws, secret m) {
    hash_unpack(ws, message_room(m), 1, MESSAGE_BITS);
    message_commit(m);
}

OPERATION void hash_absorb_message(workspace *ws, secret m) {
    hash_absorb_packed(ws, m, 1, MESSAGE_BITS);
}

OPERATION void poly_add_message(poly d, secret m, uint16_t level) {
    engine_combine(d, m, d, true, level);
}

OPERATION void poly_decode_message(secret m, poly a) {
    if (MESSAGE_REPEATS) {
        make_room_in_long_ring();
        engine_tally(SPARE_REGISTER, a, LOG_MESSAGE_BITS, RING_Q / 2, MESSAGE_LIMIT);
    } else {
        engine_compress(m, a, 1);
    }
    message_commit(m);
}
