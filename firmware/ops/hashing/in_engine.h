/* hashing.h at the level `full`. Part of ops.h. */
#pragma once

#include "ops/hashing/engine_unit.h"

OPERATION void hash_absorb_packed(workspace *ws, poly a, unsigned width, size_t count) {
    (void)ws;
    engine_store(a, ENGINE_FORMAT_BITS, width, ENGINE_PORT_HASH, count, FIELD_BYTES(count, width));
}

OPERATION void hash_absorb_trits(workspace *ws, poly a, size_t count) {
    (void)ws;
    engine_store(a, ENGINE_FORMAT_TRITS, 8, ENGINE_PORT_HASH, count, TRIT_BYTES(count));
}

/* A secret is a polynomial of two bytes a coefficient. */
OPERATION void hash_absorb_secret(workspace *ws, secret s, size_t length) {
    (void)ws;
    engine_store(s, ENGINE_FORMAT_BITS, 16, ENGINE_PORT_HASH, (length + 1) / 2, length);
}

OPERATION void hash_begin_secret(workspace *ws, unsigned function, secret s, size_t length) {
    hash_begin(ws, function);
    hash_absorb_secret(ws, s, length);
}

OPERATION void hash_begin_seeded(workspace *ws, unsigned function, secret seed, size_t seed_length,
                                 uint32_t number, size_t number_length) {
    hash_begin_secret(ws, function, seed, seed_length);
    if (number_length) {
        hash_absorb_number(ws, number, number_length);
    }
}

OPERATION void squeeze_into(secret d, size_t length) {
    ring_part(length / 2);
    engine_load(d, ENGINE_FORMAT_BITS, 16, ENGINE_PORT_HASH, length / 2, length);
    ring_whole();
}

OPERATION secret hash_squeeze_secret(workspace *ws, size_t length) {
    const secret d = poly_new(ws);
    squeeze_into(d, length);
    return d;
}

OPERATION void hash_squeeze_into(workspace *ws, secret d, size_t length) {
    (void)ws;
    squeeze_into(d, length);
}

OPERATION void hash_unpack(workspace *ws, poly d, unsigned width, size_t count) {
    (void)ws;
    engine_load(d, ENGINE_FORMAT_BITS, width, ENGINE_PORT_HASH, count, FIELD_BYTES(count, width));
}

OPERATION void hash_sample_binomial(workspace *ws, poly d, unsigned width, size_t count) {
    (void)ws;
    engine_load(d, ENGINE_FORMAT_BINOMIAL, width, ENGINE_PORT_HASH, count,
                FIELD_BYTES(count, width));
}
