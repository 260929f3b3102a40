/* The public-key encryption under ML-KEM and both rounds of Kyber. */
#pragma once

#include "common.h"

typedef enum { UNHASHED, HASHED, HASHED_AND_CHECKED } key_reading;

/* Decode t. Unless UNHASHED, the running hash is then H, and lacks only rho. */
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

/* Encryption takes over the spectra from a to the end of t, as t is used up. The first and the last
 * are the pair for the matrix. Between them, each u[i] is summed where its first entry was sampled.
 */
OPERATION spectrum sum_at(variables v, unsigned i) { return spectrum_at(v.a, 1 + i); }
OPERATION spectrum entry_at(variables v, unsigned j) { return spectrum_at(v.a, j % 2 * (K + 1)); }

/* The ciphertext's parts take turns in a pair, in the order v, u[0], u[1], ... */
OPERATION poly part_at(variables v, unsigned turn) { return turn % 2 ? v.noise : v.w; }

/* Transform y, whose first part is in v.w, and start v. The hash has time to spare here and none
 * later, so it also samples the first entry for each part of u. */
OPERATION void start_encryption(workspace *ws, variables v, const public_seed *rho, secret m,
                                secret r) {
    for (unsigned i = 0; i < K; i++) {
        ntt_forward(spectrum_at(v.s, i), v.w);
        sample_entry(ws, sum_at(v, i), rho, 0, i);
        spectrum_mul(v.a, spectrum_at(v.t, i), spectrum_at(v.s, i), i > 0);
        if (i < K - 1) {
            sample_noise(ws, v.w, r, i + 1, KYBER_ETA1);
        }
    }
    sample_noise(ws, v.w, r, 2 * K, KYBER_ETA2);
    poly_add_message(v.w, m, (RING_Q + 1) / 2);
    ntt_inverse_add(ws, v.w, v.a);
}

/* Encrypt m with the coins r, to the key that read_public_key has read. m may lie in v.noise. Each
 * part leaves during the next one's inverse transform. */
OPERATION void encrypt(workspace *ws, variables v, ciphertext ct, const uint8_t *pk, secret m,
                       secret r) {
    sample_noise(ws, v.w, r, 0, KYBER_ETA1);
    public_seed rho;
    seed_read(&rho, pk + PK_RHO);
    start_encryption(ws, v, &rho, m, r);
    sample_entry(ws, entry_at(v, 1), &rho, 1, 0);
    for (unsigned i = 0; i < K; i++) {
        const spectrum sum = sum_at(v, i);
        const poly earlier = part_at(v, i), u = part_at(v, i + 1);
        multiply_entry(v, sum, sum, 0, false);
        for (unsigned j = 1; j < K; j++) {
            if (j < K - 1) {
                sample_entry(ws, entry_at(v, j + 1), &rho, j + 1, i);
            } else {
                poly_start_compress(earlier, i == 0 ? KYBER_DV : KYBER_DU);
            }
            multiply_entry(v, sum, entry_at(v, j), j, true);
        }
        sample_noise(ws, u, r, K + i, KYBER_ETA2);
        ntt_inverse_add(ws, u, sum);
        if (i < K - 1) {
            sample_entry(ws, entry_at(v, 1), &rho, 1, i + 1);
        }
        if (i == 0) {
            emit(ws, ct, CT_V, earlier, KYBER_DV);
        } else {
            emit(ws, ct, (i - 1) * U_BYTES, earlier, KYBER_DU);
        }
    }
    poly_start_compress(part_at(v, K), KYBER_DU);
}

/* The last of u, which encrypt leaves until its caller has started other work. */
OPERATION void finish_ciphertext(workspace *ws, variables v, ciphertext ct) {
    emit(ws, ct, CT_LAST_U, part_at(v, K), KYBER_DU);
}

/* Return the message, which lies in v.noise, and leave t alone. The running hash absorbs the
 * ciphertext on the way, and gives `digest`. s u - v decodes as v - s u does. */
OPERATION secret decrypt(workspace *ws, variables v, secret digest, const uint8_t *ct,
                         const uint8_t *sk) {
    const spectrum sum = v.a, u = spectrum_at(v.a, 1);
    for (unsigned i = 0; i < K; i++) {
        poly_decompress_absorbing(ws, v.noise, ct + i * U_BYTES, KYBER_DU, v.w);
        ntt_forward(u, v.noise);
        spectrum_unpack(ws, v.s, sk + i * SPECTRUM_BYTES);
        spectrum_mul(sum, v.s, u, i > 0);
    }
    poly_decompress_absorbing(ws, v.noise, ct + CT_V, KYBER_DV, v.w);
    ntt_inverse_minus(v.w, sum, v.noise);
    hash_squeeze_into(ws, digest, SEED_BYTES);
    const secret m = message_within(v.noise);
    poly_decode_message(m, v.w);
    return m;
}

/* (key, r) = G(m, H(pk)), where r holds H(pk) at first. The running hash has absorbed m. */
OPERATION void finish_derivation(workspace *ws, secret key, secret r) {
    hash_absorb_secret(ws, r, SEED_BYTES);
    hash_squeeze_into(ws, key, SEED_BYTES);
    hash_squeeze_into(ws, r, SEED_BYTES);
}

OPERATION void derive(workspace *ws, secret key, secret r, secret m) {
    hash_begin(ws, ENGINE_HASH_SHA3_512);
    hash_absorb_message(ws, m);
    finish_derivation(ws, key, r);
}
