/* matrix.h at the level `full`. Part of ops.h. */
#pragma once

#include "ops/matrix/engine_unit.h"

_Static_assert(1 + OPS_POLYS + OPS_SECRETS <= IDENTITY_REGISTER, "too many polynomials");

OPERATION void panel_set_row(workspace *ws, size_t k, poly a) {
    (void)ws;
    row_from_register(k, a);
}

OPERATION void panel_get_row(workspace *ws, poly d, size_t k) {
    (void)ws;
    row_to_register(d, k);
}

OPERATION void panel_set_columns(workspace *ws, size_t part, poly a) {
    (void)ws;
    columns_from_register(part, a);
}

OPERATION void panel_dot(workspace *ws, poly d, size_t row, poly a) {
    (void)ws;
    dot_with_register(d, row, a);
}

OPERATION void tall_set_part(workspace *ws, size_t part, poly a) {
    (void)ws;
    poly_scale(TALL_REGISTER + part, 1, a, MOD_WORD);
}

OPERATION void tall_get_part(workspace *ws, poly d, size_t part) {
    (void)ws;
    poly_scale(d, 1, TALL_REGISTER + part, MOD_WORD);
}

OPERATION void hash_row_into_tall(workspace *ws, size_t i) {
    (void)ws;
    row_into_tall(i, SPARE_REGISTER, true);
}

OPERATION void hash_row_into_panel(workspace *ws, size_t i) {
    (void)ws;
    row_into_panel(i, SPARE_REGISTER, true);
}

OPERATION void hash_sample_table(workspace *ws, poly d, poly table, size_t entries, size_t count) {
    ring_part(count);
    hash_unpack(ws, SPARE_REGISTER, 16, count);
    ops_make_room();
    engine_sample_table(d, SPARE_REGISTER, table, entries);
    ring_whole();
}
