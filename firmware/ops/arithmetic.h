/* Arithmetic that the rings x^n - 1 and x^n - x - 1 share. Part of ops.h. */
#pragma once

/* d = a * b. For MOD_3, a and b are ternary. For a prime q, |a[i]| < 2^14 and |b[i]| <= 3.
 * MOD_3 needs n <= 1024. */
OPERATION void poly_mul(workspace *ws, poly d, poly a, poly b, reduction m);
/* d = k * a, and d = k * a + b. For MOD_3 the unreduced result fits 16 bits. */
OPERATION void poly_scale(poly d, int16_t k, poly a, reduction m);
OPERATION void poly_scale_add(poly d, int16_t k, poly a, poly b, reduction m);
/* d[i] = k * a[i] + c, for every i. */
OPERATION void poly_affine(poly d, int16_t k, poly a, int16_t c, reduction m);
/* d[i] = floor((k * a[i] + c) / 2^15). */
OPERATION void poly_scale_high(poly d, int16_t k, poly a, int16_t c);
/* a[index] += c, with no reduction. */
OPERATION void poly_add_term(poly a, size_t index, int16_t c);

#ifdef OFFLOAD_FULL
#include "ops/arithmetic/in_engine.h"
#else
#include "ops/arithmetic/in_ram.h"
#endif
