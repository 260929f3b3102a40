/* The matrices of matrix.h at the levels `mul` and `hash`: they stay in the engine, and what enters
 * or leaves them crosses as 16-bit entries. Part of ops.h. */
#pragma once

#include "ops/matrix/engine_unit.h"

enum { STAGED_VECTOR, STAGED_SUMS };

OPERATION void stage(uint8_t d, const void *entries, size_t count) {
    engine_load(d, ENGINE_FORMAT_BITS, 16, ENGINE_PORT_CPU, count, 2 * count);
    link_send(entries, 2 * count);
}

OPERATION void unstage(void *entries, uint8_t a, size_t count) {
    engine_store(a, ENGINE_FORMAT_BITS, 16, ENGINE_PORT_CPU, count, 2 * count);
    link_receive(entries, 2 * count);
}

OPERATION void panel_set_row(workspace *ws, size_t k, poly a) {
    (void)ws;
    stage(STAGED_VECTOR, a, RING_MATRIX);
    row_from_register(k, STAGED_VECTOR);
}

OPERATION void panel_get_row(workspace *ws, poly d, size_t k) {
    (void)ws;
    row_to_register(STAGED_VECTOR, k);
    unstage(d, STAGED_VECTOR, RING_MATRIX);
}

OPERATION void panel_set_columns(workspace *ws, size_t part, poly a) {
    (void)ws;
    stage(STAGED_VECTOR, a, part_entries(part));
    columns_from_register(part, STAGED_VECTOR);
}

OPERATION void panel_dot(workspace *ws, poly d, size_t row, poly a) {
    (void)ws;
    ring_part(PANEL_ROWS);
    stage(STAGED_SUMS, d + PANEL_ROWS * row, PANEL_ROWS);
    ring_whole();
    stage(STAGED_VECTOR, a, RING_MATRIX);
    dot_with_register(STAGED_SUMS, 0, STAGED_VECTOR);
    unstage(d + PANEL_ROWS * row, STAGED_SUMS, PANEL_ROWS);
}

OPERATION void tall_set_part(workspace *ws, size_t part, poly a) {
    (void)ws;
    stage(TALL_REGISTER + part, a, RING_N);
}

OPERATION void tall_get_part(workspace *ws, poly d, size_t part) {
    (void)ws;
    unstage(d, TALL_REGISTER + part, part_entries(part));
}

/* At `mul`, this sends a row of the hash to the engine. At `hash`, the row is there already, and
 * this returns true. */
OPERATION bool stage_hashed_row(workspace *ws) {
#ifdef OFFLOAD_HASH
    (void)ws;
    return true;
#else
    stage(STAGED_VECTOR, squeezed(ws, 2 * RING_MATRIX), RING_MATRIX);
    return false;
#endif
}

OPERATION void hash_row_into_tall(workspace *ws, size_t i) {
    row_into_tall(i, STAGED_VECTOR, stage_hashed_row(ws));
}

OPERATION void hash_row_into_panel(workspace *ws, size_t i) {
    row_into_panel(i, STAGED_VECTOR, stage_hashed_row(ws));
}
