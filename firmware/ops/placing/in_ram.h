/* placing.h on arrays in the workspace. Part of placing.h. */
#pragma once

#define PLACING_SCRATCH(how) SOFT_PLACE_SCRATCH((how).positions, (how).candidates)

__attribute__((error("the candidates need a larger OPS_SCRATCH"))) void too_many_candidates(void);

/* The kernels' scratch space, with `extra` bytes behind it. */
OPERATION uint8_t *placing_room(workspace *ws, placing how, size_t extra) {
    const size_t bytes = PLACING_SCRATCH(how) + extra;
    if (bytes > sizeof ws->scratch) {
        if (__builtin_constant_p(bytes)) {
            too_many_candidates();
        }
        __builtin_trap();
    }
    return scratch(ws, bytes);
}

OPERATION const uint8_t *squeezed_candidates(workspace *ws, placing how) {
    uint8_t *bytes = placing_room(ws, how, PLACING_BYTES(how)) + PLACING_SCRATCH(how);
    hash_squeeze(ws, bytes, PLACING_BYTES(how));
    return bytes;
}

OPERATION void poly_scatter(workspace *ws, poly d, const uint8_t *in, placing how) {
    const uint32_t reciprocal = SOFT_PLACE_RECIPROCAL(how);
    soft_scatter(d, RING_N, in, &how, placing_room(ws, how, 0), reciprocal);
}

OPERATION void hash_scatter(workspace *ws, poly d, placing how) {
    poly_scatter(ws, d, squeezed_candidates(ws, how), how);
}

OPERATION void poly_distinct(workspace *ws, poly d, const uint8_t *in, placing how) {
    const uint32_t reciprocal = SOFT_PLACE_RECIPROCAL(how);
    soft_distinct(d, RING_N, in, &how, placing_room(ws, how, 0), reciprocal);
}

OPERATION void hash_distinct(workspace *ws, poly d, placing how) {
    poly_distinct(ws, d, squeezed_candidates(ws, how), how);
}

OPERATION void positions_mark(workspace *ws, uint32_t *bitmap, size_t positions,
                              const any_u16 *candidates, size_t count) {
    (void)ws;
    soft_mark(bitmap, positions, candidates, count);
}
