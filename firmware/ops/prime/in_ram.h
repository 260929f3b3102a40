/* prime.h on arrays in the workspace. Part of ops.h. */
#pragma once

OPERATION bool poly_try_invert_mod3(workspace *ws, poly d, poly a) {
    return soft_prime_invert3(d, a, RING_N, scratch(ws, SOFT_PRIME_INVERT3_SCRATCH(RING_N)));
}

OPERATION void poly_invert_mod_q(workspace *ws, poly d, poly a) {
    soft_prime_invert(d, a, RING_N, prime_modulus(), scratch(ws, INVERT_SCRATCH));
}

OPERATION void poly_reduce(poly a, size_t count) {
    soft_prime_reduce(a, a, count, prime_modulus());
}

OPERATION void poly_sample_small(poly d, const uint8_t *in) { soft_sample_small(d, RING_N, in); }

OPERATION void hash_sample_uniform(workspace *ws, poly d) {
    soft_sample_uniform(d, RING_N, squeezed(ws, WORD_BYTES), prime_modulus());
}

OPERATION void poly_start_short(workspace *ws, poly d, const uint8_t *in, size_t weight,
                                bool signed_sort) {
    soft_sample_short(d, RING_N, in, weight, signed_sort, scratch(ws, SOFT_SAMPLE_SCRATCH(RING_N)));
}

OPERATION void hash_start_short(workspace *ws, poly d, size_t weight, bool signed_sort) {
    uint8_t *words = (uint8_t *)scratch(ws, SAMPLE_SCRATCH) + SOFT_SAMPLE_SCRATCH(RING_N);
    hash_squeeze(ws, words, WORD_BYTES);
    poly_start_short(ws, d, words, weight, signed_sort);
}

OPERATION void poly_finish_short(poly d) { (void)d; }
