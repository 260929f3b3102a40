/* The public-key encryption under ML-KEM and both rounds of Kyber. The catalogue defines KYBER_K,
 * KYBER_ETA1, KYBER_ETA2, KYBER_DU, KYBER_DV, and KYBER_ROUND as 1, 2, or 0 for ML-KEM.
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

/* Row i of the matrix, or of its transpose, on its way to d = row * s, plus d if `accumulate`. */
typedef struct {
    spectrum d;
    const public_seed *rho;
    unsigned i;
    bool transposed, accumulate;
} row_product;

OPERATION void multiply_entry(variables v, row_product row, unsigned j) {
    const spectrum entry = spectrum_at(v.a, j % 2);
    spectrum_reduce(entry, CANDIDATE_BOUND);
    spectrum_mul(row.d, entry, spectrum_at(v.s, j), row.accumulate || j > 0);
}

/* Sample entry j, and meanwhile multiply the one before it. */
OPERATION void advance(workspace *ws, variables v, row_product row, unsigned j) {
    hash_begin(ws, ENGINE_HASH_SHAKE128);
    hash_absorb_seed(ws, row.rho, row.transposed ? j << 8 | row.i : row.i << 8 | j, 2);
    hash_sample_spectrum(ws, spectrum_at(v.a, j % 2), 0, RING_N, CANDIDATE_BITS, CANDIDATE_BOUND);
    if (j > 0) {
        multiply_entry(v, row, j - 1);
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

OPERATION void write_seed(uint8_t *pk, uint8_t *sk, const public_seed *rho) {
    memcpy(pk + PK_RHO, rho->bytes, SEED_BYTES);
    memcpy(sk + SK_PK + PK_RHO, rho->bytes, SEED_BYTES);
}

/* t = A s + e, into both keys. The running hash is then H, and has absorbed t. The CPU copies t
 * while it has queued enough to keep the engine busy. */
OPERATION void write_transformed_key(workspace *ws, variables v, uint8_t *pk, uint8_t *sk,
                                     const public_seed *rho, secret sigma) {
    for (unsigned i = 0; i < K; i++) {
        const row_product row = {spectrum_at(v.t, i), rho, i, false, true};
        const spectrum earlier = i == 0 ? spectrum_at(v.s, K - 1) : spectrum_at(v.t, i - 1);
        uint8_t *const bytes = i == 0 ? sk + SK_PK - SPECTRUM_BYTES : pk + (i - 1) * T_BYTES;
        ntt_forward(row.d, noise_at(v, K + i));
        for (unsigned j = 0; j < K; j++) {
            advance(ws, v, row, j);
            if (j == 0) {
                spectrum_pack(ws, bytes, earlier);
            }
        }
        multiply_entry(v, row, K - 1);
        if (i < K - 1) {
            sample_key_noise(ws, v, sigma, K + i + 1);
        }
        if (i == 0) {
            write_seed(pk, sk, rho);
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
                                    const public_seed *rho, secret sigma) {
    for (unsigned i = 0; i < K; i++) {
        const row_product row = {v.t, rho, i, false, false};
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
        multiply_entry(v, row, K - 1);
        if (i > 0) {
            sample_noise(ws, v.noise, sigma, K + i, KYBER_ETA1);
        }
        ntt_inverse_plus(v.w, row.d, v.noise);
    }
    const size_t written = (K - 1) * T_BYTES;
    poly_start_compress(v.w, KEY_BITS);
    memcpy(sk + SK_PK, pk, written);
    write_seed(pk, sk, rho);
    poly_finish_compress(pk + written, v.w, KEY_BITS);
    memcpy(sk + SK_PK + written, pk + written, T_BYTES);
    hash_begin(ws, ENGINE_HASH_SHA3_256);
    hash_absorb(ws, pk, PK_RHO);
}

/* Write all of both keys but z. The running hash is G, and has absorbed its input. */
OPERATION void generate_keys(workspace *ws, uint8_t *pk, uint8_t *sk) {
    const variables v = variables_new(ws);
    const secret held_rho = hash_squeeze_secret(ws, SEED_BYTES);
    const secret sigma = hash_squeeze_secret(ws, SEED_BYTES);
    public_seed rho;
    write_secret_vector(ws, v, sk, sigma, &rho, held_rho);
    if (COMPRESSED_KEY) {
        write_compressed_key(ws, v, pk, sk, &rho, sigma);
    } else {
        write_transformed_key(ws, v, pk, sk, &rho, sigma);
    }
    hash_absorb(ws, rho.bytes, SEED_BYTES);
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
        const uint8_t *const bytes = pk + i * T_BYTES;
        if (COMPRESSED_KEY) {
            const poly fields = i % 2 ? v.w : v.noise;
            poly_decompress(fields, bytes, KEY_BITS);
            ntt_forward(t, fields);
            if (reading != UNHASHED) {
                hash_absorb(ws, bytes, T_BYTES);
            }
        } else if (reading == UNHASHED) {
            spectrum_unpack(ws, t, bytes);
        } else {
            spectrum_unpack_absorbing(ws, t, bytes);
        }
        if (reading == HASHED_AND_CHECKED) {
            spectrum_check_fields(ws, t);
        }
    }
    if (reading != UNHASHED) {
        hash_absorb(ws, pk + PK_RHO, SEED_BYTES);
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
        poly_finish_compress(ct.out + offset, a, width);
    }
}

/* Encrypt m with the coins r, to the key that read_public_key has read. v comes first, which frees
 * t for the sums of u. */
OPERATION void encrypt(workspace *ws, variables v, ciphertext ct, const uint8_t *pk, secret m,
                       secret r) {
    const spectrum sum = v.t;
    for (unsigned i = 0; i < K; i++) {
        sample_noise(ws, v.noise, r, i, KYBER_ETA1);
        ntt_forward(spectrum_at(v.s, i), v.noise);
        spectrum_mul(sum, spectrum_at(v.t, i), spectrum_at(v.s, i), i > 0);
    }
    sample_noise(ws, v.noise, r, 2 * K, KYBER_ETA2);
    poly_add_message(v.noise, m, (RING_Q + 1) / 2);
    ntt_inverse_plus(v.w, sum, v.noise);

    public_seed rho;
    memcpy(rho.bytes, pk + PK_RHO, SEED_BYTES);
    for (unsigned i = 0; i < K; i++) {
        const row_product row = {sum, &rho, i, true, false};
        for (unsigned j = 0; j < K; j++) {
            advance(ws, v, row, j);
            if (j == 1) {
                poly_start_compress(v.w, i == 0 ? KYBER_DV : KYBER_DU);
            }
        }
        if (i == 0) {
            emit(ws, ct, CT_V, v.w, KYBER_DV);
        } else {
            emit(ws, ct, (i - 1) * U_BYTES, v.w, KYBER_DU);
        }
        multiply_entry(v, row, K - 1);
        sample_noise(ws, v.noise, r, K + i, KYBER_ETA2);
        ntt_inverse_plus(v.w, sum, v.noise);
    }
}

/* The last of u, which encrypt leaves until its caller has started other work. */
OPERATION void finish_ciphertext(workspace *ws, variables v, ciphertext ct) {
    poly_start_compress(v.w, KYBER_DU);
    emit(ws, ct, CT_LAST_U, v.w, KYBER_DU);
}

/* It leaves t alone. s u - v decodes as v - s u does. */
OPERATION void decrypt(workspace *ws, variables v, secret m, const uint8_t *ct, const uint8_t *sk) {
    const spectrum sum = v.a, u = spectrum_at(v.a, 1);
    for (unsigned i = 0; i < K; i++) {
        poly_decompress(v.w, ct + i * U_BYTES, KYBER_DU);
        ntt_forward(u, v.w);
        spectrum_unpack(ws, v.s, sk + i * SPECTRUM_BYTES);
        spectrum_mul(sum, v.s, u, i > 0);
    }
    poly_decompress(v.noise, ct + CT_V, KYBER_DV);
    ntt_inverse_minus(v.w, sum, v.noise);
    poly_decode_message(m, v.w);
}

/* (key, r) = G(m, H(pk)), where r holds H(pk) at first. */
OPERATION void derive(workspace *ws, secret key, secret r, secret m) {
    hash_begin(ws, ENGINE_HASH_SHA3_512);
    hash_absorb_message(ws, m);
    hash_absorb_secret(ws, r, SEED_BYTES);
    hash_squeeze_into(ws, key, SEED_BYTES);
    hash_squeeze_into(ws, r, SEED_BYTES);
}
