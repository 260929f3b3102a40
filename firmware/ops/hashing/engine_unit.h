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

OPERATION void hash_absorb_short(workspace *ws, const uint8_t *in, size_t length) {
    (void)ws;
    engine_absorb(length);
    await_payload();
#pragma GCC unroll 4
    for (size_t at = 0; at < length; at += 8) {
        uint32_t words[2] = {0, 0};
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++) {
            words[i / 4] |= at + i < length ? (uint32_t)in[at + i] << i % 4 * 8 : 0;
        }
        engine_put(words[0], words[1]);
    }
}

/* One put serves on every coupling, and needs no buffer. */
OPERATION void hash_absorb_number(workspace *ws, uint32_t number, size_t length) {
    (void)ws;
    engine_absorb(length);
    await_payload();
    engine_put(number, 0);
}

OPERATION void hash_absorb_seed(workspace *ws, const public_seed *seed, uint32_t number,
                                size_t length) {
    (void)ws;
    const public_seed held = *seed;
    /* An instruction right behind a load would stall. */
    __asm__ volatile("" ::: "memory");
    engine_absorb(sizeof held + length);
    await_payload();
#pragma GCC unroll 4
    for (unsigned i = 0; i < 8; i += 2) {
        engine_put(held.words[i], held.words[i + 1]);
    }
    engine_put(number, 0);
}

OPERATION void hash_squeeze(workspace *ws, uint8_t *out, size_t length) {
    (void)ws;
    engine_squeeze(length);
    transfer_out(out, length);
}
