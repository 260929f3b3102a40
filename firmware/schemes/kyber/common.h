/* The sizes, variables and samplers of ML-KEM and both rounds of Kyber. The catalogue defines
 * KYBER_K, KYBER_ETA1, KYBER_ETA2, KYBER_DU, KYBER_DV, and KYBER_ROUND as 1, 2, or 0 for ML-KEM.
 *
 * Operations start in the order written, and long ones run on while later ones start. Nothing
 * starts during a transfer. So a result is written out late, once other work is under way.
 */
#pragma once

#include <string.h>

#include "api.h"
#include "ring.h"

#define K KYBER_K
#define SEED_BYTES 32

/* Round 1 compresses its public vector, outside the transform domain. */
#define COMPRESSED_KEY (KYBER_ROUND == 1)
#define KEY_BITS 11
#define T_BYTES (COMPRESSED_KEY ? FIELD_BYTES(RING_N, KEY_BITS) : SPECTRUM_BYTES)
#define U_BYTES FIELD_BYTES(RING_N, KYBER_DU)

#define PK_RHO (K * T_BYTES)
#define CT_LAST_U ((K - 1) * U_BYTES)
#define CT_V (K * U_BYTES)
/* The secret key goes on from s with the public key, its hash, and the rejection key z. */
#define SK_PK (K * SPECTRUM_BYTES)
#define SK_HASH (SK_PK + CRYPTO_PUBLICKEYBYTES)
#define SK_Z (SK_HASH + SEED_BYTES)

/* The bits of a candidate for the matrix, and the largest multiple of q that they hold. */
#define CANDIDATE_BITS (KYBER_ROUND == 2 ? 16 : RING_BITS)
#define CANDIDATE_BOUND ((1 << CANDIDATE_BITS) / RING_Q * RING_Q)

#define OPS_POLYS 2
#define OPS_SPECTRA (2 * K + 2)
#define OPS_SECRETS 3
#include "ops/ops.h"

_Static_assert(CRYPTO_PUBLICKEYBYTES == PK_RHO + SEED_BYTES &&
                   CRYPTO_SECRETKEYBYTES == SK_Z + SEED_BYTES &&
                   CRYPTO_CIPHERTEXTBYTES == CT_V + FIELD_BYTES(RING_N, KYBER_DV) &&
                   CRYPTO_BYTES == SEED_BYTES,
               "the catalogue's sizes differ");

/* What every operation works in. t and s are vectors, and in encryption s holds y. The matrix is
 * never stored: its entries take turns in the pair a. */
typedef struct {
    poly noise, w;
    spectrum a, t, s;
} variables;

OPERATION variables variables_new(workspace *ws) {
    const poly noise = poly_new(ws), w = poly_new(ws);
    const spectrum a = spectra_begin(ws, OPS_SPECTRA);
    return (variables){noise, w, a, spectrum_at(a, 2), spectrum_at(a, 2 + K)};
}

OPERATION void sample_noise(workspace *ws, poly d, secret seed, unsigned nonce, unsigned eta) {
    hash_begin(ws, ENGINE_HASH_SHAKE256);
    hash_absorb_secret(ws, seed, SEED_BYTES);
    hash_absorb_number(ws, nonce, 1);
    hash_sample_noise(ws, d, 0, RING_N, eta);
}

OPERATION void sample_entry(workspace *ws, spectrum d, const public_seed *rho, unsigned row,
                            unsigned column) {
    hash_begin(ws, ENGINE_HASH_SHAKE128);
    hash_absorb_seed(ws, rho, row << 8 | column, 2);
    hash_sample_spectrum(ws, d, 0, RING_N, CANDIDATE_BITS, CANDIDATE_BOUND);
}

/* d = entry * s[j], plus d if `accumulate`. */
OPERATION void multiply_entry(variables v, spectrum d, spectrum entry, unsigned j,
                              bool accumulate) {
    spectrum_reduce(entry, CANDIDATE_BOUND);
    spectrum_mul(d, entry, spectrum_at(v.s, j), accumulate);
}
