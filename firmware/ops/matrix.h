/* Plain matrices modulo 2^16, whose side n a scheme defines as RING_MATRIX. Part of ops.h.
 *
 * n is a multiple of 8, and RING_N is n rounded up to a multiple of 64. A call has two matrices:
 * the "panel", 8 x n, and the "tall" matrix, n x 8, whose entries lie row by row in parts of
 * RING_N. At every offload level, both stay in the engine. An n x n matrix is never stored: each of
 * its rows is used as it comes from the hash.
 */
#pragma once

#define PANEL_ROWS 8
#define TALL_ENTRIES (PANEL_ROWS * RING_MATRIX)
#define TALL_PARTS ((TALL_ENTRIES + RING_N - 1) / RING_N)
_Static_assert(RING_MATRIX % 8 == 0 && RING_N == (RING_MATRIX + 63) / 64 * 64,
               "RING_MATRIX must be a multiple of 8, and RING_N the next multiple of 64");

OPERATION size_t part_entries(size_t part) {
    return part == TALL_PARTS - 1 ? TALL_ENTRIES - part * RING_N : RING_N;
}

/* Call this once in a call, before any other operation here. */
OPERATION void matrices_begin(workspace *ws);

/* All 8 rows must be set, in order. */
OPERATION void panel_set_row(workspace *ws, size_t k, poly a);
OPERATION void panel_get_row(workspace *ws, poly d, size_t k);
/* The panel becomes the transpose of an n x 8 matrix, of which a is this part. */
OPERATION void panel_set_columns(workspace *ws, size_t part, poly a);
/* d[8 row + k] += the product of a and the panel's row k, for each k. d differs from a. */
OPERATION void panel_dot(workspace *ws, poly d, size_t row, poly a);

OPERATION void tall_set_part(workspace *ws, size_t part, poly a);
OPERATION void tall_get_part(workspace *ws, poly d, size_t part);
/* Parts 0 to 7 hold the rows of an 8 x n matrix, and become its transpose. The panel is lost. */
OPERATION void tall_transpose(workspace *ws);

/* In these two, the running hash is a SHAKE that has given no output yet. Its 16-bit words are row
 * i of an n x n matrix A, and they end the hash. Pass all n rows in order, with only hashing
 * between them. */
/* tall += A * transpose(panel) */
OPERATION void hash_row_into_tall(workspace *ws, size_t i);
/* panel += transpose(tall) * A */
OPERATION void hash_row_into_panel(workspace *ws, size_t i);

/* Squeeze `count` 16-bit words, a multiple of 8. For each word w, d gets the number of the table's
 * entries that lie below floor(w / 2), negated if w is odd. The table has 1 to 255 entries, from 0
 * to 2^15 - 1. The rest of d is unspecified. */
OPERATION void hash_sample_table(workspace *ws, poly d, poly table, size_t entries, size_t count);

#ifdef OFFLOAD_FULL
#include "ops/matrix/in_engine.h"
#else
#include "ops/matrix/in_ram.h"
#endif
