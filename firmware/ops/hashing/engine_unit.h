/* Hashing in the engine, for the levels `hash` and `full`. Part of ops.h. */
#pragma once

#include "engine.h"

OPERATION void hash_begin(workspace *ws, unsigned function) {
    (void)ws;
    engine_hash_init(function);
}

OPERATION void hash_absorb(workspace *ws, const uint8_t *in, size_t length) {
    (void)ws;
    engine_absorb(length);
    transfer_in(in, length);
}

/* These three send their bytes as operands, so they wait for no transfer and need no buffer. */
OPERATION void hash_absorb_short(workspace *ws, const uint8_t *in, size_t length) {
    (void)ws;
    ops_make_room();
#pragma GCC unroll 8
    for (size_t at = 0; at < length; at += 4) {
        const size_t size = length - at < 4 ? length - at : 4;
        uint32_t word = 0;
#pragma GCC unroll 4
        for (size_t i = 0; i < size; i++) {
            word |= (uint32_t)in[at + i] << 8 * i;
        }
        engine_absorb_number(word, size);
    }
}

OPERATION void hash_absorb_number(workspace *ws, uint32_t number, size_t length) {
    (void)ws;
    engine_absorb_number(number, length);
}

OPERATION void hash_absorb_seed(workspace *ws, const public_seed *seed, uint32_t number,
                                size_t length) {
    (void)ws;
    ops_make_room();
#pragma GCC unroll 8
    for (unsigned i = 0; i < 8; i++) {
        engine_absorb_number(seed->words[i], 4);
    }
    engine_absorb_number(number, length);
}

OPERATION void hash_squeeze(workspace *ws, uint8_t *out, size_t length) {
    (void)ws;
    engine_squeeze(length);
    transfer_out(out, length);
}
