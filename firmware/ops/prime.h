/* The operations that are particular to the ring x^n - x - 1. Part of ops.h. */
#pragma once

/* Centred coefficients lie within this of zero. */
#define HALF_Q ((RING_Q - 1) / 2)
/* The samplers take a little-endian 32-bit word w for each coefficient. */
#define WORD_BYTES (4 * RING_N)

/* d = 1 / a modulo 3, both ternary. Return whether there is an inverse, which makes that public. */
OPERATION bool poly_try_invert_mod3(workspace *ws, poly d, poly a);
/* d = 1 / a modulo q, both centred. */
OPERATION void poly_invert_mod_q(workspace *ws, poly d, poly a);
/* Centre the first `count` coefficients modulo q, for |a[i]| <= 2^14. The rest are unspecified. */
OPERATION void poly_reduce(poly a, size_t count);

/* d[i] = floor(3 * (w mod 2^30) / 2^30) - 1. */
OPERATION void poly_sample_small(poly d, const uint8_t *in);
/* d[i] = (w mod q) - HALF_Q, on words from the running hash. */
OPERATION void hash_sample_uniform(workspace *ws, poly d);
/* Sort the words, from bytes or from the running hash, and then turn their low bits into a ternary
 * d with `weight` coefficients that are not 0. Work that leaves d alone may come in between. */
OPERATION void poly_start_short(workspace *ws, poly d, const uint8_t *in, size_t weight,
                                bool signed_sort);
OPERATION void hash_start_short(workspace *ws, poly d, size_t weight, bool signed_sort);
OPERATION void poly_finish_short(poly d);

#ifdef OFFLOAD_FULL
#include "ops/prime/in_engine.h"
#else
#include "ops/prime/in_ram.h"
#endif

/* Both steps at once. */
OPERATION void poly_sample_short(workspace *ws, poly d, const uint8_t *in, size_t weight,
                                 bool signed_sort) {
    poly_start_short(ws, d, in, weight, signed_sort);
    poly_finish_short(d);
}

OPERATION void hash_sample_short(workspace *ws, poly d, size_t weight, bool signed_sort) {
    hash_start_short(ws, d, weight, signed_sort);
    poly_finish_short(d);
}

#include "ops/radix.h"
