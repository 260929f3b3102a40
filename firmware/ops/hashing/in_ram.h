/* hashing.h on arrays in the workspace. Part of ops.h. */
#pragma once

#ifdef OFFLOAD_HASH
#include "ops/hashing/engine_unit.h"
#else
#include "ops/hashing/ram_kernels.h"
#endif

OPERATION void hash_absorb_packed(workspace *ws, poly a, unsigned width, size_t count) {
    if (width == 16) {
        hash_absorb(ws, (const uint8_t *)a, 2 * count);
        return;
    }
    uint8_t *packed = scratch(ws, FIELD_BYTES(count, width));
    poly_pack(packed, a, width, count);
    hash_absorb(ws, packed, FIELD_BYTES(count, width));
}

OPERATION void hash_absorb_trits(workspace *ws, poly a, size_t count) {
    uint8_t *packed = scratch(ws, TRIT_BYTES(count));
    soft_pack_trits(packed, a, count);
    hash_absorb(ws, packed, TRIT_BYTES(count));
}

OPERATION void hash_absorb_secret(workspace *ws, secret s, size_t length) {
    hash_absorb(ws, s, length);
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

OPERATION secret hash_squeeze_secret(workspace *ws, size_t length) {
    const secret bytes = secret_new(ws);
    hash_squeeze(ws, bytes, length);
    return bytes;
}

OPERATION void hash_squeeze_into(workspace *ws, secret d, size_t length) {
    hash_squeeze(ws, d, length);
}

/* Output that stays valid until the scratch space is next used. */
OPERATION const uint8_t *squeezed(workspace *ws, size_t length) {
    uint8_t *bytes = scratch(ws, length);
    hash_squeeze(ws, bytes, length);
    return bytes;
}

OPERATION void hash_unpack(workspace *ws, poly d, unsigned width, size_t count) {
    const size_t length = FIELD_BYTES(count, width);
    poly_unpack(d, squeezed(ws, length), length, width, count);
}

OPERATION void hash_sample_binomial(workspace *ws, poly d, unsigned width, size_t count) {
    const size_t length = FIELD_BYTES(count, width);
    soft_sample_binomial(d, RING_N, squeezed(ws, length), length, width, count);
}
