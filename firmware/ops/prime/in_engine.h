/* prime.h at the level `full`. Part of ops.h. */
#pragma once

OPERATION bool poly_try_invert_mod3(workspace *ws, poly d, poly a) {
    (void)ws;
    engine_invert(d, a, MOD_3);
    return !ENGINE_STATUS_SINGULAR(engine_sync());
}

OPERATION void poly_invert_mod_q(workspace *ws, poly d, poly a) {
    (void)ws;
    engine_invert(d, a, MOD_Q);
}

/* The lowest digit in base q is a residue. Splits read unsigned numbers, hence the multiple of q.
 */
OPERATION void poly_reduce(poly a, size_t count) {
    enum { BIAS = ((1 << 14) / RING_Q + 1) * RING_Q + HALF_Q };
    ring_part(count);
    poly_affine(SPARE_REGISTER, 1, a, (int16_t)BIAS, MOD_WORD);
    engine_radix(1, 0, RING_Q, RING_Q);
    engine_split(a, SPARE_REGISTER, 1, 0, true, ENGINE_PORT_CPU, count, 0);
    poly_affine(a, 1, a, -HALF_Q, MOD_WORD);
    ring_whole();
}

OPERATION void poly_sample_small(poly d, const uint8_t *in) {
    load(d, ENGINE_FORMAT_THIRDS, 16, in, WORD_BYTES, RING_N);
}

OPERATION void hash_sample_uniform(workspace *ws, poly d) {
    (void)ws;
    engine_radix(1, 4, RING_Q, RING_Q);
    engine_split(d, SPARE_REGISTER, 1, 4, false, ENGINE_PORT_HASH, RING_N, WORD_BYTES);
    poly_affine(d, 1, d, -HALF_Q, MOD_WORD);
}

/* A key's low two bits are its coefficient plus 1: 0 or 2 for the first `weight`, and then 1. */
OPERATION void sort_short(poly d, size_t weight) {
    engine_sort_tag(0, weight, 2, 0);
    engine_sort_tag(weight, RING_N, 0, 1);
    engine_sort(d, 2);
}

OPERATION void poly_start_short(workspace *ws, poly d, const uint8_t *in, size_t weight,
                                bool signed_sort) {
    (void)ws;
    engine_sort_load(32, signed_sort, ENGINE_PORT_CPU, RING_N, WORD_BYTES);
    link_send(in, WORD_BYTES);
    sort_short(d, weight);
}

OPERATION void hash_start_short(workspace *ws, poly d, size_t weight, bool signed_sort) {
    (void)ws;
    engine_sort_load(32, signed_sort, ENGINE_PORT_HASH, RING_N, WORD_BYTES);
    sort_short(d, weight);
}

/* The sorter has sign-extended 2 to -2, so subtract modulo 4. */
OPERATION void poly_finish_short(poly d) {
    engine_ring(RING_N, 4);
    poly_affine(d, 1, d, -1, MOD_Q);
    ring_whole();
}
