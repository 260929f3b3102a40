/* cyclic.h on arrays in the workspace. Part of ops.h. */
#pragma once

OPERATION void poly_invert(workspace *ws, poly d, poly a, reduction m) {
    soft_invert(d, a, RING_N, modulus_value(m), scratch(ws, SOFT_INVERT_SCRATCH(RING_N)));
}

OPERATION void poly_mod_phi(poly d, poly a, reduction m) {
    soft_mod_phi(d, a, RING_N, modulus_value(m));
}

OPERATION void poly_balance(poly a) { soft_balance(a, RING_N, RING_Q); }

OPERATION void poly_mul_x_minus_1(poly d, poly a) { soft_mul_x_minus_1(d, a, RING_N, RING_Q); }

OPERATION void poly_cancel_x_minus_1(poly d, poly a) {
    soft_cancel_x_minus_1(d, a, RING_N, RING_Q);
}

OPERATION void poly_div_x_minus_1(poly d, poly a) { soft_div_x_minus_1(d, a, RING_N); }

OPERATION void poly_correlate_plus(poly a) { soft_correlate_plus(a, RING_N); }
