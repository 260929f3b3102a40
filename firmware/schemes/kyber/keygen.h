/* Key generation for ML-KEM and both rounds of Kyber. */
#pragma once

#include "common.h"

/* Row i of the matrix on its way to d = row * s, plus d if `accumulate`. */
typedef struct {
    spectrum d;
    const public_seed *rho;
    unsigned i;
    bool accumulate;
} row_product;

OPERATION void add_term(variables v, row_product row, unsigned j) {
    multiply_entry(v, row.d, spectrum_at(v.a, j % 2), j, row.accumulate || j > 0);
}

/* Sample entry j, and meanwhile multiply the one before it. */
OPERATION void advance(workspace *ws, variables v, row_product row, unsigned j) {
    sample_entry(ws, spectrum_at(v.a, j % 2), row.rho, row.i, j);
    if (j > 0) {
        add_term(v, row, j - 1);
    }
}

/* Key generation's noise polynomials take turns in a pair, so that e's first is v.noise. */
OPERATION poly noise_at(variables v, unsigned nonce) { return (K + nonce) % 2 ? v.w : v.noise; }

OPERATION void sample_key_noise(workspace *ws, variables v, secret sigma, unsigned nonce) {
    sample_noise(ws, noise_at(v, nonce), sigma, nonce, KYBER_ETA1);
}

/* s, and all but its last part into the secret key. Only a transform is long enough to hide a
 * transfer behind, so rho and each part of a key leave during one. It ends by sampling e's first
 * part. */
OPERATION void write_secret_vector(workspace *ws, variables v, uint8_t *sk, secret sigma,
                                   public_seed *rho, secret held_rho) {
    for (unsigned i = 0; i <= K; i++) {
        sample_key_noise(ws, v, sigma, i);
        if (i == 1) {
            secret_write(rho->bytes, held_rho, SEED_BYTES);
        } else if (i > 1) {
            spectrum_pack(ws, sk + (i - 2) * SPECTRUM_BYTES, spectrum_at(v.s, i - 2));
        }
        if (i < K) {
            ntt_forward(spectrum_at(v.s, i), noise_at(v, i));
        }
    }
}

OPERATION void write_seeds(uint8_t *pk, uint8_t *sk, const public_seed *rho, const uint8_t *z) {
    memcpy(pk + PK_RHO, rho->bytes, SEED_BYTES);
    memcpy(sk + SK_PK + PK_RHO, rho->bytes, SEED_BYTES);
    memcpy(sk + SK_Z, z, SEED_BYTES);
}

/* t = A s + e, into both keys. The running hash is then H, and has absorbed t. The CPU copies t
 * while it has queued enough to keep the engine busy. */
OPERATION void write_transformed_key(workspace *ws, variables v, uint8_t *pk, uint8_t *sk,
                                     const public_seed *rho, secret sigma, const uint8_t *z) {
    for (unsigned i = 0; i < K; i++) {
        const row_product row = {spectrum_at(v.t, i), rho, i, true};
        const spectrum earlier = i == 0 ? spectrum_at(v.s, K - 1) : spectrum_at(v.t, i - 1);
        uint8_t *const bytes = i == 0 ? sk + SK_PK - SPECTRUM_BYTES : pk + (i - 1) * T_BYTES;
        ntt_forward(row.d, noise_at(v, K + i));
        for (unsigned j = 0; j < K; j++) {
            advance(ws, v, row, j);
            if (j == 0) {
                spectrum_pack(ws, bytes, earlier);
            }
        }
        add_term(v, row, K - 1);
        if (i < K - 1) {
            sample_key_noise(ws, v, sigma, K + i + 1);
        }
        if (i == 0) {
            write_seeds(pk, sk, rho, z);
        } else {
            memcpy(sk + SK_PK + (i - 1) * T_BYTES, bytes, T_BYTES);
        }
    }
    hash_begin(ws, ENGINE_HASH_SHA3_256);
    for (unsigned i = 0; i < K; i++) {
        hash_absorb_spectrum(ws, spectrum_at(v.t, i), pk + i * T_BYTES);
        if (i == 0) {
            spectrum_pack(ws, pk + PK_RHO - T_BYTES, spectrum_at(v.t, K - 1));
        }
    }
    memcpy(sk + SK_PK + PK_RHO - T_BYTES, pk + PK_RHO - T_BYTES, T_BYTES);
}

/* The same for Round 1. */
OPERATION void write_compressed_key(workspace *ws, variables v, uint8_t *pk, uint8_t *sk,
                                    const public_seed *rho, secret sigma, const uint8_t *z) {
    for (unsigned i = 0; i < K; i++) {
        const row_product row = {v.t, rho, i, false};
        for (unsigned j = 0; j < K; j++) {
            advance(ws, v, row, j);
            if (j == 0 && i == 0) {
                spectrum_pack(ws, sk + SK_PK - SPECTRUM_BYTES, spectrum_at(v.s, K - 1));
            } else if (j == 1 && i > 0) {
                poly_start_compress(v.w, KEY_BITS);
            }
        }
        if (i > 0) {
            poly_finish_compress(pk + (i - 1) * T_BYTES, v.w, KEY_BITS);
        }
        add_term(v, row, K - 1);
        if (i > 0) {
            sample_noise(ws, v.noise, sigma, K + i, KYBER_ETA1);
        }
        ntt_inverse_plus(v.w, row.d, v.noise);
    }
    const size_t written = (K - 1) * T_BYTES;
    poly_start_compress(v.w, KEY_BITS);
    memcpy(sk + SK_PK, pk, written);
    write_seeds(pk, sk, rho, z);
    poly_finish_compress(pk + written, v.w, KEY_BITS);
    memcpy(sk + SK_PK + written, pk + written, T_BYTES);
    hash_begin(ws, ENGINE_HASH_SHA3_256);
    hash_absorb(ws, pk, PK_RHO);
}

/* Write both keys. The running hash is G, and has absorbed its input. */
OPERATION void generate_keys(workspace *ws, uint8_t *pk, uint8_t *sk, const uint8_t *z) {
    const variables v = variables_new(ws);
    const secret held_rho = hash_squeeze_secret(ws, SEED_BYTES);
    const secret sigma = hash_squeeze_secret(ws, SEED_BYTES);
    public_seed rho;
    write_secret_vector(ws, v, sk, sigma, &rho, held_rho);
    if (COMPRESSED_KEY) {
        write_compressed_key(ws, v, pk, sk, &rho, sigma, z);
    } else {
        write_transformed_key(ws, v, pk, sk, &rho, sigma, z);
    }
    hash_absorb(ws, rho.bytes, SEED_BYTES);
    hash_squeeze(ws, sk + SK_HASH, SEED_BYTES);
}
