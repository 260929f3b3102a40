/* The products of binary.h at the levels `mul` and `hash`: the factor stays in the engine, and the
 * positions and the sum cross for each product. Part of binary.h. */
#pragma once

#include "ops/binary/engine_unit.h"

enum { STAGED_A, STAGED_B };

#ifdef OFFLOAD_MUL
_Static_assert(BYTES_OF(BINARY_N) <= SOFT_BINARY_WORK(BINARY_N), "the factor does not fit");

OPERATION void hash_squeeze_factor(workspace *ws) {
    factor_read(ws, squeezed(ws, BYTES_OF(BINARY_N)));
}
#endif

OPERATION void stage_positions(uint8_t d, sparse a) {
    engine_load_part(d, 16, ENGINE_PORT_CPU, a.weight, 2 * a.weight);
    transfer_in((const uint8_t *)(a.list + a.first), 2 * a.weight);
}

OPERATION void sum_multiply(workspace *ws, sparse a, sparse b, bool adds, bool with_b) {
    stage_positions(STAGED_A, a);
    if (with_b) {
        stage_positions(STAGED_B, b);
    }
    if (adds) {
        binary_send(true, sum_bytes(ws), BYTES_OF(BINARY_N));
    }
    ops_make_room();
    engine_binary_multiply(STAGED_A, STAGED_B, adds, with_b, BINARY_N, a.weight, 0);
    binary_receive(sum_bytes(ws), BINARY_N);
}
