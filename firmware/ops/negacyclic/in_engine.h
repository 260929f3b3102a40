/* negacyclic.h at the level `full`. Part of ops.h. */
#pragma once

OPERATION poly polys_new(workspace *ws, size_t count) {
    const poly first = ws->registers_used;
    ws->registers_used += count;
    return first;
}

OPERATION poly poly_at(poly first, size_t index) { return first + index; }

OPERATION void twin_from_poly(workspace *ws, poly a, unsigned bits) {
    (void)ws, (void)a, (void)bits;
}

OPERATION void twin_mul(workspace *ws, poly d, poly a, poly b, bool accumulate) {
    (void)ws;
    ops_make_room();
    engine_convolve(d, a, b, MOD_Q, accumulate, true);
}

OPERATION void poly_from_twin(workspace *ws, poly d) { (void)ws, (void)d; }

OPERATION void hash_sample_centred(workspace *ws, poly d, unsigned eta) {
    (void)ws;
    engine_sample_binomial(d, 0, RING_N / 8 - 1, 2 * eta, FIELD_BYTES(RING_N, 2 * eta));
}

OPERATION void poly_pack_twice(uint8_t *out, uint8_t *copy, poly a, unsigned width) {
    store_twice(out, copy, FIELD_BYTES(RING_N, width), a, ENGINE_FORMAT_BITS, width, RING_N);
}

OPERATION void hash_absorb_fields(workspace *ws, poly a, unsigned width, const uint8_t *packed) {
    (void)packed;
    hash_absorb_packed(ws, a, width, RING_N);
}
