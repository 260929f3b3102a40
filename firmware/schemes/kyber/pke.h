/* The public-key encryption under ML-KEM and both rounds of Kyber. The catalogue defines KYBER_K,
 * KYBER_ETA1, KYBER_ETA2, KYBER_DU, KYBER_DV, and KYBER_ROUND as 1, 2, or 0 for ML-KEM.
 *
 * Operations start in the order written, and long ones run on while later ones start.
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
#define CT_V (K * U_BYTES)
/* The secret key goes on from s with the public key, its hash, and the rejection key z. */
#define SK_PK (K * SPECTRUM_BYTES)
#define SK_HASH (SK_PK + CRYPTO_PUBLICKEYBYTES)
#define SK_Z (SK_HASH + SEED_BYTES)

/* The bits of a candidate for the matrix, and the largest multiple of q that they hold. */
#define CANDIDATE_BITS (KYBER_ROUND == 2 ? 16 : RESIDUE_BITS)
#define CANDIDATE_BOUND ((1 << CANDIDATE_BITS) / RING_Q * RING_Q)

#define OPS_POLYS 2
#define OPS_SPECTRA (2 * K + 1)
#define OPS_SECRETS 4
#include "ops/ops.h"

_Static_assert(CRYPTO_PUBLICKEYBYTES == PK_RHO + SEED_BYTES &&
                   CRYPTO_SECRETKEYBYTES == SK_Z + SEED_BYTES &&
                   CRYPTO_CIPHERTEXTBYTES == CT_V + FIELD_BYTES(RING_N, KYBER_DV) &&
                   CRYPTO_BYTES == SEED_BYTES,
               "the catalogue's sizes differ");

/* What every operation works in. t and s are vectors; in encryption, s holds y. */
typedef struct {
    poly noise, w;
    spectrum sum, t, s;
} variables;

OPERATION variables variables_new(workspace *ws) {
    const poly noise = poly_new(ws), w = poly_new(ws);
    const spectrum sum = spectra_new(ws, OPS_SPECTRA);
    return (variables){noise, w, sum, spectrum_at(sum, 1), spectrum_at(sum, 1 + K)};
}

OPERATION void sample_noise(workspace *ws, poly d, secret seed, unsigned nonce, unsigned eta) {
    hash_begin(ws, ENGINE_HASH_SHAKE256);
    hash_absorb_secret(ws, seed, SEED_BYTES);
    hash_absorb_number(ws, nonce, 1);
    hash_sample_noise(ws, d, 0, RING_N, eta);
}

OPERATION void sample_matrix(workspace *ws, spectrum d, const uint8_t *rho, unsigned row,
                             unsigned column) {
    hash_begin(ws, ENGINE_HASH_SHAKE128);
    hash_absorb(ws, rho, SEED_BYTES);
    hash_absorb_number(ws, row << 8 | column, 2);
    hash_sample_spectrum(ws, d, 0, RING_N, CANDIDATE_BITS, CANDIDATE_BOUND);
}

/* Write all of both keys but z. The running hash is G, and has absorbed its input. */
OPERATION void generate_keys(workspace *ws, uint8_t *pk, uint8_t *sk) {
    const variables v = variables_new(ws);
    const secret sigma = secret_new(ws);
    hash_squeeze(ws, pk + PK_RHO, SEED_BYTES);
    hash_squeeze_into(ws, sigma, SEED_BYTES);

    for (unsigned i = 0; i < K; i++) {
        sample_noise(ws, v.noise, sigma, i, KYBER_ETA1);
        ntt_forward(ws, spectrum_at(v.s, i), v.noise);
        spectrum_pack(ws, sk + i * SPECTRUM_BYTES, spectrum_at(v.s, i));
    }
    for (unsigned i = 0; i < K; i++) {
        const spectrum t = spectrum_at(v.t, i), a = v.sum;
        sample_noise(ws, v.noise, sigma, K + i, KYBER_ETA1);
        if (!COMPRESSED_KEY) {
            ntt_forward(ws, t, v.noise);
        }
        for (unsigned j = 0; j < K; j++) {
            sample_matrix(ws, a, pk + PK_RHO, i, j);
            spectrum_mul(t, a, spectrum_at(v.s, j), !COMPRESSED_KEY || j > 0);
        }
        if (COMPRESSED_KEY) {
            ntt_inverse(ws, v.w, t);
            poly_add(v.w, v.w, v.noise);
            poly_compress(pk + i * T_BYTES, v.w, KEY_BITS);
        } else {
            spectrum_pack(ws, pk + i * T_BYTES, t);
        }
    }
    memcpy(sk + SK_PK, pk, CRYPTO_PUBLICKEYBYTES);
    hash_begin(ws, ENGINE_HASH_SHA3_256);
    hash_absorb(ws, pk, CRYPTO_PUBLICKEYBYTES);
    hash_squeeze(ws, sk + SK_HASH, SEED_BYTES);
}

typedef enum { UNHASHED, HASHED, HASHED_AND_CHECKED } key_reading;

/* Decode t. Unless UNHASHED, the running hash is then H, and has absorbed the whole key. */
OPERATION void read_public_key(workspace *ws, variables v, const uint8_t *pk, key_reading reading) {
    if (reading != UNHASHED) {
        hash_begin(ws, ENGINE_HASH_SHA3_256);
    }
    for (unsigned i = 0; i < K; i++) {
        const spectrum t = spectrum_at(v.t, i);
        if (COMPRESSED_KEY) {
            poly_decompress(v.w, pk + i * T_BYTES, KEY_BITS);
            ntt_forward(ws, t, v.w);
        } else if (reading == UNHASHED) {
            spectrum_unpack(ws, t, pk + i * T_BYTES);
        } else {
            spectrum_unpack_absorbing(ws, t, pk + i * T_BYTES, reading == HASHED_AND_CHECKED);
        }
    }
    if (reading != UNHASHED) {
        const size_t absorbed = COMPRESSED_KEY ? 0 : PK_RHO;
        hash_absorb(ws, pk + absorbed, CRYPTO_PUBLICKEYBYTES - absorbed);
    }
}

/* Encryption writes its ciphertext to `out`, or else requires it to equal `expected`. */
typedef struct {
    bool compared;
    uint8_t *out;
    const uint8_t *expected;
} ciphertext;

OPERATION ciphertext written_to(uint8_t *out) { return (ciphertext){false, out, NULL}; }
OPERATION ciphertext compared_with(const uint8_t *ct) { return (ciphertext){true, NULL, ct}; }

OPERATION void emit(workspace *ws, ciphertext ct, size_t offset, poly a, unsigned width) {
    if (ct.compared) {
        require_compressed(ws, ct.expected + offset, a, width);
    } else {
        poly_compress(ct.out + offset, a, width);
    }
}

/* Encrypt m with the coins r, to the key that read_public_key has read. */
OPERATION void encrypt(workspace *ws, variables v, ciphertext ct, const uint8_t *pk, secret m,
                       secret r) {
    for (unsigned i = 0; i < K; i++) {
        sample_noise(ws, v.noise, r, i, KYBER_ETA1);
        ntt_forward(ws, spectrum_at(v.s, i), v.noise);
        spectrum_mul(v.sum, spectrum_at(v.t, i), spectrum_at(v.s, i), i > 0);
    }
    ntt_inverse(ws, v.w, v.sum);
    sample_noise(ws, v.noise, r, 2 * K, KYBER_ETA2);
    poly_add_message(v.noise, m, (RING_Q + 1) / 2);
    poly_add(v.w, v.w, v.noise);
    emit(ws, ct, CT_V, v.w, KYBER_DV);

    for (unsigned i = 0; i < K; i++) {
        for (unsigned j = 0; j < K; j++) {
            const spectrum a = spectrum_at(v.t, j);
            sample_matrix(ws, a, pk + PK_RHO, j, i);
            spectrum_mul(v.sum, a, spectrum_at(v.s, j), j > 0);
        }
        ntt_inverse(ws, v.w, v.sum);
        sample_noise(ws, v.noise, r, K + i, KYBER_ETA2);
        poly_add(v.w, v.w, v.noise);
        emit(ws, ct, i * U_BYTES, v.w, KYBER_DU);
    }
}

/* It leaves t alone. */
OPERATION void decrypt(workspace *ws, variables v, secret m, const uint8_t *ct, const uint8_t *sk) {
    const spectrum s = v.s, u = spectrum_at(v.s, 1);
    for (unsigned i = 0; i < K; i++) {
        poly_decompress(v.w, ct + i * U_BYTES, KYBER_DU);
        ntt_forward(ws, u, v.w);
        spectrum_unpack(ws, s, sk + i * SPECTRUM_BYTES);
        spectrum_mul(v.sum, s, u, i > 0);
    }
    ntt_inverse(ws, v.w, v.sum);
    poly_decompress(v.noise, ct + CT_V, KYBER_DV);
    poly_subtract(v.w, v.noise, v.w);
    poly_decode_message(m, v.w);
}

/* (key, r) = G(m, H(pk)), where r holds H(pk) at first. */
OPERATION void derive(workspace *ws, secret key, secret r, secret m) {
    hash_begin(ws, ENGINE_HASH_SHA3_512);
    hash_absorb_secret(ws, m, SEED_BYTES);
    hash_absorb_secret(ws, r, SEED_BYTES);
    hash_squeeze_into(ws, key, SEED_BYTES);
    hash_squeeze_into(ws, r, SEED_BYTES);
}
