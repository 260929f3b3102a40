/* arithmetic.h on arrays in the workspace. Part of ops.h. */
#pragma once

#ifdef ENGINE_MULTIPLIES
/* Operands cross as they lie in RAM: packing them would cost the CPU more than it saves. */
OPERATION void poly_mul(workspace *ws, poly d, poly a, poly b, reduction m) {
    enum { D, A, B, BYTES = 2 * RING_N };
    (void)ws;
    engine_load(A, ENGINE_FORMAT_BITS, 16, ENGINE_PORT_CPU, RING_N, BYTES);
    link_send((const uint8_t *)a, BYTES);
    engine_load(B, ENGINE_FORMAT_BITS, 16, ENGINE_PORT_CPU, RING_N, BYTES);
    link_send((const uint8_t *)b, BYTES);
    ops_make_room();
    engine_multiply(D, A, B, m);
    engine_store(D, ENGINE_FORMAT_BITS, 16, ENGINE_PORT_CPU, RING_N, BYTES);
    link_receive((uint8_t *)d, BYTES);
}
#else
#ifdef BASELINE_SCHOOLBOOK
#include "ops/arithmetic/products/schoolbook.h"
#define PRODUCT(name) soft_schoolbook_##name
#else
#define PRODUCT(name) soft_##name
#endif

OPERATION void poly_mul(workspace *ws, poly d, poly a, poly b, reduction m) {
    void *room = scratch(ws, PRODUCT_SCRATCH);
#ifndef BASELINE_SCHOOLBOOK
    if (RING_N > SOFT_MAX_N) {
        if (m != MOD_Q) {
            __builtin_trap();
        }
        soft_mul_long(d, a, b, RING_N, RING_Q, room);
        return;
    }
#endif
    if (!RING_PRIME) {
        PRODUCT(mul)(d, a, b, RING_N, modulus_value(m), room);
    } else if (m == MOD_3) {
        PRODUCT(prime_mul3)(d, a, b, RING_N, room);
    } else {
        PRODUCT(prime_mul)(d, a, b, RING_N, prime_modulus(), room);
    }
}
#endif

OPERATION void poly_scale(poly d, int16_t k, poly a, reduction m) {
    soft_scale(d, a, k, RING_N, modulus_value(m));
}

OPERATION void poly_scale_add(poly d, int16_t k, poly a, poly b, reduction m) {
    soft_scale_add(d, a, k, b, RING_N, modulus_value(m));
}

OPERATION void poly_affine(poly d, int16_t k, poly a, int16_t c, reduction m) {
    soft_affine(d, a, k, c, RING_N);
    if (m != MOD_WORD) {
        poly_scale(d, 1, d, m);
    }
}

OPERATION void poly_scale_high(poly d, int16_t k, poly a, int16_t c) {
    soft_scale_high(d, a, k, c, RING_N);
}

OPERATION void poly_add_term(poly a, size_t index, int16_t c) { a[index] += c; }
