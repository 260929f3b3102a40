/* matrix.h with polynomials as arrays in the workspace. Part of ops.h. */
#pragma once

#include "ops/matrix/matrix_kernels.h"

#ifdef ENGINE_MULTIPLIES
#include "ops/matrix/engine_staged.h"
#else
/* The panel lies column by column, so that a product walks through it once. */
OPERATION void matrices_begin(workspace *ws) { (void)ws; }

OPERATION void panel_set_row(workspace *ws, size_t k, poly a) {
    soft_copy_strided(ws->state.panel + k, PANEL_ROWS, a, 1, RING_MATRIX);
}

OPERATION void panel_get_row(workspace *ws, poly d, size_t k) {
    soft_copy_strided(d, 1, ws->state.panel + k, PANEL_ROWS, RING_MATRIX);
}

OPERATION void panel_set_columns(workspace *ws, size_t part, poly a) {
    __builtin_memcpy(ws->state.panel + part * RING_N, a, 2 * part_entries(part));
}

OPERATION void panel_dot(workspace *ws, poly d, size_t row, poly a) {
    soft_panel_dot(d + PANEL_ROWS * row, ws->state.panel, a, RING_MATRIX);
}

OPERATION void tall_set_part(workspace *ws, size_t part, poly a) {
    __builtin_memcpy(ws->state.tall + part * RING_N, a, 2 * RING_N);
}

OPERATION void tall_get_part(workspace *ws, poly d, size_t part) {
    __builtin_memcpy(d, ws->state.tall + part * RING_N, 2 * RING_N);
}

OPERATION void tall_transpose(workspace *ws) {
    for (size_t k = 0; k < PANEL_ROWS; k++) {
        panel_set_row(ws, k, ws->state.tall + k * RING_N);
    }
    __builtin_memcpy(ws->state.tall, ws->state.panel, sizeof ws->state.panel);
}

/* Squeezes row i into scratch space. Rows are used in pairs, which share a pass over the panel. */
OPERATION const int16_t *gather_rows(workspace *ws, size_t i) {
    int16_t *rows = scratch(ws, 4 * RING_MATRIX);
    hash_squeeze(ws, (uint8_t *)(rows + i % 2 * RING_MATRIX), 2 * RING_MATRIX);
    return rows;
}

OPERATION void hash_row_into_tall(workspace *ws, size_t i) {
    const int16_t *rows = gather_rows(ws, i);
    if (i % 2) {
        int16_t *sums = ws->state.tall + PANEL_ROWS * (i - 1);
        soft_panel_dot_two(sums, ws->state.panel, rows, RING_MATRIX);
    }
}

OPERATION void hash_row_into_panel(workspace *ws, size_t i) {
    const int16_t *rows = gather_rows(ws, i);
    if (i % 2) {
        const int16_t *factors = ws->state.tall + PANEL_ROWS * (i - 1);
        soft_panel_outer_two(ws->state.panel, factors, rows, RING_MATRIX);
    }
}
#endif

OPERATION void hash_sample_table(workspace *ws, poly d, poly table, size_t entries, size_t count) {
    hash_squeeze(ws, (uint8_t *)d, 2 * count);
    soft_sample_table(d, table, entries, count);
}
