/* A product modulo x^n - 1 of which only some coefficients are wanted. Include it after ops.h. */
#pragma once

#include "ops/arithmetic/products/multiply_fitted.h"
#include "ops/ops.h"

/* d = a * b modulo q, in the first `count` coefficients and the last. The others are unspecified,
 * which can save software time. */
OPERATION void poly_mul_part(workspace *ws, poly d, poly a, poly b, size_t count) {
#if !defined(OFFLOAD_FULL) && !defined(ENGINE_MULTIPLIES) && !defined(BASELINE_SCHOOLBOOK)
    enum { LEAF = SOFT_FITTED(RING_N, SOFT_LEAF_SIZE), BYTES = SOFT_FITTED_SCRATCH(RING_N) };
    if (RING_N > 16 * LEAF && RING_N <= SOFT_FITTED_MAX_N && BYTES <= sizeof ws->scratch) {
        soft_product *const product = SOFT_FITTED(RING_N, SOFT_LEAF_FUNCTION);
        product(d, a, b, RING_N, RING_Q, count <= 16 * LEAF, scratch(ws, BYTES));
        return;
    }
#endif
    (void)count;
    poly_mul(ws, d, a, b, MOD_Q);
}
