/* The hash functions and samplers of FIPS 203, section 4. Its encodings, compression and NTT are
 * operations of ops/ntt.h. */
#pragma once

#include "parameters.h"

/* Section 4.1. */
#define HASH_H ENGINE_HASH_SHA3_256
#define HASH_G ENGINE_HASH_SHA3_512
#define HASH_J ENGINE_HASH_SHAKE256
#define HASH_PRF ENGINE_HASH_SHAKE256
#define HASH_XOF ENGINE_HASH_SHAKE128

/* The two halves of G, which is the running hash and has absorbed its input. */
OPERATION void squeeze_halves(workspace *ws, secret first, secret second) {
    hash_squeeze_into(ws, first, SEED_BYTES);
    hash_squeeze_into(ws, second, SEED_BYTES);
}

/* The largest multiple of q that a candidate can hold. In ML-KEM that is q. */
#define CANDIDATE_BOUND ((1 << PKE_CANDIDATE_BITS) / RING_Q * RING_Q)

/* Algorithm 7, SampleNTT: a = A[i, j], from rho || j || i. Its entries lie in [0, q).
 * The time depends on rho, which is public. */
OPERATION void sample_ntt(workspace *ws, spectrum a, secret rho, unsigned i, unsigned j) {
    hash_begin_seeded(ws, HASH_XOF, rho, SEED_BYTES, i << 8 | j, 2);
    hash_sample_spectrum(ws, a, 0, RING_N, PKE_CANDIDATE_BITS, CANDIDATE_BOUND);
    spectrum_reduce(a, CANDIDATE_BOUND);
}

/* Algorithm 8, SamplePolyCBD, on PRF(seed, nonce). The coefficients lie in [-eta, eta]. */
OPERATION void sample_cbd(workspace *ws, poly d, secret seed, unsigned nonce, unsigned eta) {
    hash_begin_seeded(ws, HASH_PRF, seed, SEED_BYTES, nonce, 1);
    hash_sample_noise(ws, d, 0, RING_N, eta);
}

/* The same, followed by Algorithm 9, NTT. */
OPERATION void sample_cbd_ntt(workspace *ws, spectrum d, secret seed, unsigned nonce,
                              unsigned eta) {
    hash_begin_seeded(ws, HASH_PRF, seed, SEED_BYTES, nonce, 1);
    hash_sample_noise_spectrum(ws, d, eta);
}
