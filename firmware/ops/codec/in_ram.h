/* codec.h on arrays in the workspace. Part of ops.h. */
#pragma once

#include "ops/codec/fitted_codec.h"
#include "ops/codec/whole_codec.h"

OPERATION void poly_unpack(poly d, const uint8_t *in, size_t length, unsigned width, size_t count) {
    if (RING_NEGACYCLIC && count == RING_N && length >= FIELD_BYTES(count, width)) {
        soft_unpack_whole(d, in, width, RING_N);
    } else if (OPS_FITTED) {
        soft_unpack_fitted(d, RING_N, in, length, width, count);
    } else {
        soft_unpack(d, RING_N, in, length, width, count);
    }
}

OPERATION void poly_unpack_be(poly d, const uint8_t *in, size_t length, unsigned width,
                              size_t count) {
    soft_unpack_be(d, RING_N, in, length, width, count);
}

OPERATION void poly_unpack_trits(poly d, const uint8_t *in, size_t count) {
    soft_unpack_trits(d, RING_N, in, count);
}

OPERATION void poly_sample_mod3(poly d, const uint8_t *in, size_t count) {
    soft_sample_mod3(d, RING_N, in, count);
}

OPERATION void poly_sample_fixed(workspace *ws, poly d, const uint8_t *in, size_t count,
                                 size_t plus, size_t minus) {
    soft_sample_fixed(d, RING_N, in, count, plus, minus, scratch(ws, SOFT_SAMPLE_SCRATCH(RING_N)));
}

OPERATION void poly_pack(uint8_t *out, poly a, unsigned width, size_t count) {
    if (RING_NEGACYCLIC && count == RING_N) {
        soft_pack_whole(out, a, width, RING_N);
    } else if (OPS_FITTED) {
        soft_pack_fitted(out, a, width, count);
    } else {
        soft_pack(out, a, width, count);
    }
}

OPERATION void poly_pack_be(uint8_t *out, poly a, unsigned width, size_t count) {
    soft_pack_be(out, a, width, count);
}

OPERATION void poly_pack_trits(uint8_t *out, poly a, size_t count) {
    soft_pack_trits(out, a, count);
}

OPERATION void secret_read(secret d, const uint8_t *in, size_t length) {
    __builtin_memcpy(d, in, length);
}

OPERATION void secret_write(uint8_t *out, secret s, size_t length) {
    __builtin_memcpy(out, s, length);
}

OPERATION void secret_write_twice(uint8_t *out, uint8_t *copy, secret s, size_t length) {
    secret_write(out, s, length);
    secret_write(copy, s, length);
}
