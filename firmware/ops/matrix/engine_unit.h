/* The engine's panel, and the tall matrix in its registers, at every level. Part of ops.h. */
#pragma once

#include "engine.h"

/* These take the highest registers. That does not lengthen the wipe, which covers every register
 * after any matrix command. */
#define TALL_REGISTER (ENGINE_REGISTERS_NEEDED - PANEL_ROWS)
#define IDENTITY_REGISTER (TALL_REGISTER - 1)
#define PART_ROWS (RING_N / PANEL_ROWS)

/* The panel's rows are shorter than a register unless n is a multiple of 64. */
OPERATION void ring_of_rows(bool enter) {
    if (RING_MATRIX != RING_N) {
        ring_part(enter ? RING_MATRIX : RING_N);
    }
}

/* Loads the 8 x 8 identity matrix, from one bit an entry. An outer product of a vector with its row
 * k puts that vector into the panel's row k. */
OPERATION void matrices_begin(workspace *ws) {
    _Alignas(4) static const uint8_t identity[] = {1, 2, 4, 8, 16, 32, 64, 128};
    (void)ws;
    engine_load(IDENTITY_REGISTER, ENGINE_FORMAT_BITS, 1, ENGINE_PORT_CPU, 64, sizeof identity);
    transfer_in(identity, sizeof identity);
}

OPERATION void row_from_register(size_t k, uint8_t a) {
    ring_of_rows(true);
    ops_make_room();
    engine_panel_outer(a, IDENTITY_REGISTER, k != 0, false, k);
    ring_of_rows(false);
}

OPERATION void row_to_register(uint8_t d, size_t k) {
    ring_of_rows(true);
    ops_make_room();
    engine_panel_row(d, k);
    ring_of_rows(false);
}

OPERATION void columns_from_register(size_t part, uint8_t a) {
    ring_part(part_entries(part));
    ops_make_room();
    engine_panel_load(a, part * (PART_ROWS / 8));
    ring_whole();
}

OPERATION void dot_with_register(uint8_t d, size_t row, uint8_t a) {
    ring_of_rows(true);
    ops_make_room();
    engine_panel_dot(d, a, false, row);
    ring_of_rows(false);
}

OPERATION void tall_transpose(workspace *ws) {
    (void)ws;
    for (size_t k = 0; k < PANEL_ROWS; k++) {
        row_from_register(k, TALL_REGISTER + k);
    }
    for (size_t part = 0; part < TALL_PARTS; part++) {
        ring_part(part_entries(part));
        ops_make_room();
        engine_panel_store(TALL_REGISTER + part, part * (PART_ROWS / 8));
    }
    ring_whole();
}

/* i / PART_ROWS without a division. It is exact, since i * PART_ROWS < 2^20. */
OPERATION size_t part_of_row(size_t i) { return i * ((1 << 20) / PART_ROWS + 1) >> 20; }

/* Row i of A is in register a, or comes straight from the hash. */
OPERATION void row_into_tall(size_t i, uint8_t a, bool squeezes) {
    const size_t part = part_of_row(i);
    ring_of_rows(true);
    ops_make_room();
    engine_panel_dot(TALL_REGISTER + part, a, squeezes, i - part * PART_ROWS);
    ring_of_rows(false);
}

OPERATION void row_into_panel(size_t i, uint8_t a, bool squeezes) {
    const size_t part = part_of_row(i);
    ring_of_rows(true);
    ops_make_room();
    engine_panel_outer(a, TALL_REGISTER + part, true, squeezes, i - part * PART_ROWS);
    ring_of_rows(false);
}
