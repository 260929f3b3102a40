/* trits.h on arrays in the workspace. Part of trits.h. */
#pragma once

#include "ops/trits/trits_kernels.h"

OPERATION void poly_unpack_octals(poly d, const uint8_t *in, size_t length, size_t count) {
    soft_unpack_octals(d, RING_N, in, length, count);
}

OPERATION void poly_pack_octals(uint8_t *out, size_t length, poly a) {
    soft_pack_octals(out, length, a);
}

OPERATION void hash_absorb_packed_be(workspace *ws, poly a, unsigned width, size_t count) {
    uint8_t *packed = scratch(ws, FIELD_BYTES(count, width));
    poly_pack_be(packed, a, width, count);
    hash_absorb(ws, packed, FIELD_BYTES(count, width));
}

OPERATION void hash_sample_sifted(workspace *ws, poly d, size_t length) {
    const size_t items = SOFT_SIFT_SCRATCH(length);
    if (items + length > sizeof ws->scratch) {
        __builtin_trap();
    }
    uint8_t *room = scratch(ws, items + length), *bytes = room + items;
    hash_squeeze(ws, bytes, length);
    soft_sift(bytes, length, room);
    poly_unpack_trits(d, bytes, RING_N);
}

OPERATION sign_counts poly_count_signs(poly a) {
    const uint32_t counts = soft_count_signs(a, RING_N), minus = counts >> 16;
    return (sign_counts){(counts & 0xffff) - minus, minus};
}
