/* Spectra at the levels `mul` and `hash`, where they cross as 16-bit entries. Part of ops.h. */
#pragma once

#include "ops/ntt/engine_unit.h"

/* The roots pass through a register that holds no spectrum. */
#define ROOTS_REGISTER OPS_SPECTRA
_Static_assert(ROOTS_REGISTER < ENGINE_REGISTERS_NEEDED, "too many spectra");

OPERATION void send_entries(spectrum d, const int16_t *entries) {
    engine_load(d, ENGINE_FORMAT_BITS, 16, ENGINE_PORT_CPU, RING_N, 2 * RING_N);
    transfer_in((const uint8_t *)entries, 2 * RING_N);
}

OPERATION void receive_entries(int16_t *entries, spectrum a) {
    engine_store(a, ENGINE_FORMAT_BITS, 16, ENGINE_PORT_CPU, RING_N, 2 * RING_N);
    transfer_out((uint8_t *)entries, 2 * RING_N);
}

OPERATION spectrum spectra_new(workspace *ws, size_t count) {
    const spectrum first = ws->spectra_used;
    ws->spectra_used += count;
    return first;
}

OPERATION void ntt_send_roots(workspace *ws) {
    (void)ws;
    send_roots(ROOTS_REGISTER);
}

OPERATION int16_t *spectrum_room(workspace *ws, spectrum d) {
    (void)d;
    return stage(ws);
}

OPERATION void spectrum_commit(workspace *ws, spectrum d) { send_entries(d, stage(ws)); }

OPERATION const int16_t *spectrum_entries(workspace *ws, spectrum a) {
    receive_entries(stage(ws), a);
    return stage(ws);
}

OPERATION void ntt_forward(spectrum d, poly a) {
    send_entries(d, a);
    make_room_in_long_ring();
    engine_ntt(d, d, d, false, 1);
}

OPERATION void ntt_inverse(poly d, spectrum a) {
    make_room_in_long_ring();
    engine_ntt_inverse(a, a, a, false, INVERSE_SCALE);
    receive_entries(d, a);
}
