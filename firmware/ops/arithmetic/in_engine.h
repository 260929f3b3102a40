/* arithmetic.h at the level `full`. Part of ops.h. */
#pragma once

OPERATION void poly_mul(workspace *ws, poly d, poly a, poly b, reduction m) {
    (void)ws;
    ops_make_room();
    engine_multiply(d, a, b, m);
}

OPERATION void poly_scale(poly d, int16_t k, poly a, reduction m) { engine_scale(d, a, k, m); }

OPERATION void poly_scale_add(poly d, int16_t k, poly a, poly b, reduction m) {
    engine_scale_add(d, a, k, b, m);
}

OPERATION void poly_affine(poly d, int16_t k, poly a, int16_t c, reduction m) {
    engine_constant(c);
    engine_offset(d, a, k, m);
}

OPERATION void poly_scale_high(poly d, int16_t k, poly a, int16_t c) {
    engine_constant(c);
    engine_scale_high(d, a, k);
}

OPERATION void poly_add_term(poly a, size_t index, int16_t c) {
    poly_affine(SPARE_REGISTER, 1, a, c, MOD_WORD);
    engine_pick(SPARE_REGISTER, index, 1);
    engine_place(a, index);
}
