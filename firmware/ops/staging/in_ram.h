/* staging.h on arrays in the workspace. Part of staging.h. */
#pragma once

/* The polynomial is its own room. */
struct staging {
    char unused;
};

OPERATION uint8_t *poly_stage(staging *room, poly d) {
    (void)room;
    return (uint8_t *)d;
}

OPERATION void poly_commit(staging *room, poly d, size_t count) {
    (void)room;
    for (size_t i = count; i < RING_N; i++) {
        d[i] = 0;
    }
}

OPERATION void poly_unpack_rotated(poly d, const uint8_t *in, unsigned width) {
    poly_unpack(d, in, FIELD_BYTES(RING_N - 1, width), width, RING_N - 1);
    const int16_t first = d[0];
#pragma GCC unroll 4
    for (size_t i = 0; i < RING_N - 1; i++) {
        d[i] = d[i + 1];
    }
    d[RING_N - 1] = first;
}
