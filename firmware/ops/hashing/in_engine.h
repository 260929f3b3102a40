/* hashing.h at the level `full`. Part of ops.h. */
#pragma once

#include "ops/hashing/engine_unit.h"

/* Make room before a command that encodes or decodes `count` coefficients as `length` bytes of the
 * hash, if that may take a small engine over 700 cycles. */
OPERATION void make_room_to_hash(size_t count, size_t length) {
    const size_t cycles_a_byte = OPS_HASHES & USES_MGF1 ? 5 : 1;
    if (count / 2 + cycles_a_byte * length > 700) {
        ops_make_room();
    }
}

OPERATION void store_to_hash(poly a, unsigned format, unsigned width, size_t count, size_t length) {
    make_room_to_hash(count, length);
    engine_store(a, format, width, ENGINE_PORT_HASH, count, length);
}

OPERATION void load_from_hash(poly d, unsigned format, unsigned width, size_t count) {
    make_room_to_hash(format == ENGINE_FORMAT_BITS ? RING_N : 2 * RING_N,
                      FIELD_BYTES(count, width));
    engine_load(d, format, width, ENGINE_PORT_HASH, count, FIELD_BYTES(count, width));
}

OPERATION void hash_begin_seeded(workspace *ws, unsigned function, secret seed, size_t seed_length,
                                 uint32_t number, size_t number_length) {
    (void)ws;
    engine_hash_seed(function, seed, seed_length, number, number_length);
}

OPERATION void hash_begin_secret(workspace *ws, unsigned function, secret s, size_t length) {
    (void)ws;
    engine_hash_prefix(function, s, length, 0, 0);
}

OPERATION void hash_absorb_packed(workspace *ws, poly a, unsigned width, size_t count) {
    (void)ws;
    store_to_hash(a, ENGINE_FORMAT_BITS, width, count, FIELD_BYTES(count, width));
}

OPERATION void hash_absorb_trits(workspace *ws, poly a, size_t count) {
    (void)ws;
    store_to_hash(a, ENGINE_FORMAT_TRITS, 8, count, TRIT_BYTES(count));
}

OPERATION void hash_absorb_secret(workspace *ws, secret s, size_t length) {
    (void)ws;
    engine_absorb_seed(s, length, 0, 0);
}

/* A secret is a polynomial of two bytes a coefficient. */
OPERATION void squeeze_into(secret d, size_t length) {
    engine_load_part(d, 16, ENGINE_PORT_HASH, length / 2, length);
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
    load_from_hash(d, ENGINE_FORMAT_BITS, width, count);
}

OPERATION void hash_sample_binomial(workspace *ws, poly d, unsigned width, size_t count) {
    (void)ws;
    load_from_hash(d, ENGINE_FORMAT_BINOMIAL, width, count);
}
