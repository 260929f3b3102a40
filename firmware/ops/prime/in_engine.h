/* prime.h at the level `full`. Part of ops.h. */
#pragma once

OPERATION bool poly_try_invert_mod3(workspace *ws, poly d, poly a) {
    (void)ws;
    ops_make_room();
    engine_invert(d, a, MOD_3);
    await_idle();
    return !ENGINE_STATUS_SINGULAR(engine_sync());
}

OPERATION void poly_invert_mod_q(workspace *ws, poly d, poly a) {
    (void)ws;
    ops_make_room();
    engine_invert(d, a, MOD_Q);
}

/* The lowest digit of a number in base q is its residue, so a split reduces. It reads unsigned
 * numbers, so BIAS has a multiple of q that makes them positive. */
OPERATION void poly_reduce(poly a, size_t count) {
    enum { BIAS = ((1 << 14) / RING_Q + 1) * RING_Q + HALF_Q };
    ring_part(count);
    poly_affine(SPARE_REGISTER, 1, a, (int16_t)BIAS, MOD_WORD);
    ops_make_room();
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
    ops_make_room();
    engine_radix(1, 4, RING_Q, RING_Q);
    engine_split(d, SPARE_REGISTER, 1, 4, false, ENGINE_PORT_HASH, RING_N, WORD_BYTES);
    poly_affine(d, 1, d, -HALF_Q, MOD_WORD);
}

/* A key's low two bits are its coefficient plus 1: 0 or 2 for the first `weight`, and then 1. */
OPERATION void sort_short(poly d, size_t weight) {
    ops_make_room();
    engine_sort_tag(0, weight, 2, 0);
    engine_sort_tag(weight, RING_N, 0, 1);
    engine_sort(d, 2);
}

OPERATION void poly_start_short(workspace *ws, poly d, const uint8_t *in, size_t weight,
                                bool signed_sort) {
    (void)ws;
    ops_make_room();
    engine_sort_load(32, signed_sort, ENGINE_PORT_CPU, RING_N, WORD_BYTES);
    transfer_in(in, WORD_BYTES);
    sort_short(d, weight);
}

OPERATION void hash_start_short(workspace *ws, poly d, size_t weight, bool signed_sort) {
    (void)ws;
    ops_make_room();
    engine_sort_load(32, signed_sort, ENGINE_PORT_HASH, RING_N, WORD_BYTES);
    sort_short(d, weight);
}

/* Subtract the 1 again. The sorter has sign-extended the bits of 2 to -2, so do that modulo 4. */
OPERATION void poly_finish_short(poly d) {
    engine_ring(RING_N, 4);
    poly_affine(d, 1, d, -1, MOD_Q);
    ring_whole();
}
