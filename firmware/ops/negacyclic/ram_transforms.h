/* Twins in software: each array has room behind it for its transform. Part of ops.h. */
#pragma once

#include "ops/negacyclic/multiply_exact.h"

_Static_assert(RING_N == SOFT_EXACT_N, "software has no transform for this ring");

OPERATION any_u32 *twin(poly a) { return (any_u32 *)(a + RING_N); }

#ifdef BASELINE_SCHOOLBOOK
OPERATION void twin_from_poly(workspace *ws, poly a, unsigned bits) {
    (void)ws, (void)a, (void)bits;
}

OPERATION void twin_mul(workspace *ws, poly d, poly a, poly b, bool accumulate) {
    soft_schoolbook_negacyclic(d, a, b, accumulate, RING_N, scratch(ws, 8 * RING_N));
}

OPERATION void poly_from_twin(workspace *ws, poly d) { (void)ws, (void)d; }
#else
OPERATION const soft_exact_factor *twiddles(void) {
    static const soft_exact_factor table[RING_N] = RING_TWIDDLES;
    return table;
}

OPERATION void twin_from_poly(workspace *ws, poly a, unsigned bits) {
    (void)ws;
    soft_exact_forward(twin(a), a, bits, twiddles());
}

OPERATION void twin_mul(workspace *ws, poly d, poly a, poly b, bool accumulate) {
    (void)ws;
    soft_exact_product(twin(d), twin(a), twin(b), accumulate);
}

OPERATION void poly_from_twin(workspace *ws, poly d) {
    (void)ws;
    soft_exact_inverse(d, twin(d), twiddles());
}
#endif
