/* cyclic.h at the level `full`. Part of ops.h. */
#pragma once

OPERATION void poly_invert(workspace *ws, poly d, poly a, reduction m) {
    (void)ws;
    ops_make_room();
    engine_invert(d, a, m);
}

OPERATION void poly_mod_phi(poly d, poly a, reduction m) {
    engine_pick(a, RING_N - 1, -1);
    engine_offset(d, a, 1, m);
}

OPERATION void poly_balance(poly a) {
    engine_sum(a, -1);
    engine_place(a, RING_N - 1);
}

/* The spare register becomes x * a. */
OPERATION void rotate_into_spare(poly a) {
    engine_pick(a, RING_N - 1, 1);
    engine_shift(SPARE_REGISTER, a);
}

OPERATION void poly_mul_x_minus_1(poly d, poly a) {
    rotate_into_spare(a);
    engine_scale_add(d, a, -1, SPARE_REGISTER, MOD_Q);
}

OPERATION void poly_cancel_x_minus_1(poly d, poly a) { engine_prefix(d, a, -1, MOD_Q); }

/* With c = -a(1) / n, x - 1 divides a + c * Phi, and the quotient is minus the running sum of that
 * polynomial's coefficients. Modulo 3, n is its own inverse. */
OPERATION void poly_div_x_minus_1(poly d, poly a) {
    engine_sum(a, -(RING_N % 3));
    engine_offset(d, a, 1, MOD_3);
    engine_prefix(d, d, -1, MOD_3);
}

OPERATION void poly_correlate_plus(poly a) {
    rotate_into_spare(a);
    engine_dot(a, SPARE_REGISTER);
    engine_flip(a, a);
}
