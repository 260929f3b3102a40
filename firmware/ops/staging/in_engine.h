/* staging.h at the level `full`. Part of staging.h. */
#pragma once

#include "ops/common/fields.h"

struct staging {
    _Alignas(4) uint8_t bytes[(RING_N + 7) / 8 * 16];
};

OPERATION uint8_t *poly_stage(staging *room, poly d) {
    (void)d;
    return room->bytes;
}

OPERATION void poly_commit(staging *room, poly d, size_t count) {
    poly_unpack(d, room->bytes, 2 * count, 16, count);
    ops_await_transfers();
}

/* The engine can only shift coefficients upward. So this loads from the first later field that
 * starts a byte, and shifts the skipped fields back in. */
OPERATION void poly_unpack_rotated(poly d, const uint8_t *in, unsigned width) {
    const unsigned skipped = width % 8 ? 8 : 1, mask = (1u << width) - 1;
    const size_t count = RING_N - 1 - skipped;
    poly_unpack(d, in + skipped * width / 8, FIELD_BYTES(count, width), width, count);
    UNROLL for (unsigned i = skipped - 1; i > 0; i--) {
        ops_make_room();
        engine_constant((int16_t)(field_at(in, width, i) & mask));
        engine_shift(d, d);
    }
    engine_constant((int16_t)(field_at(in, width, 0) & mask));
    engine_place(d, RING_N - 1);
}
