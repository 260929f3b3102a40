/* Twins at the levels `mul` and `hash`: array i of the workspace has register i. Part of ops.h. */
#pragma once

_Static_assert(OPS_POLYS <= ENGINE_REGISTERS_NEEDED, "too many polynomials");

OPERATION uint8_t twin(workspace *ws, poly a) {
    return ((uintptr_t)a - (uintptr_t)ws->polys) / sizeof ws->polys[0];
}

OPERATION void twin_from_poly(workspace *ws, poly a, unsigned bits) {
    (void)bits;
    engine_load(twin(ws, a), ENGINE_FORMAT_BITS, 16, ENGINE_PORT_CPU, RING_N, 2 * RING_N);
    transfer_in((const uint8_t *)a, 2 * RING_N);
}

OPERATION void twin_mul(workspace *ws, poly d, poly a, poly b, bool accumulate) {
    ops_make_room();
    engine_convolve(twin(ws, d), twin(ws, a), twin(ws, b), MOD_Q, accumulate, true);
}

OPERATION void poly_from_twin(workspace *ws, poly d) {
    engine_store(twin(ws, d), ENGINE_FORMAT_BITS, 16, ENGINE_PORT_CPU, RING_N, 2 * RING_N);
    transfer_out((uint8_t *)d, 2 * RING_N);
}
