/* Saber.PKE. family.py defines SABER_L, SABER_ETA and SABER_T_BITS.
 *
 * Coefficients are kept modulo 2^16, and packing drops the bits above their modulus q, p or T.
 * The matrix is never stored. Its entries take turns in two places, so that the engine can expand
 * one while it multiplies the other.
 */
#pragma once

#include "api.h"
#include "ring.h"

#define L SABER_L
#define Q_BITS 13
#define P_BITS 10
#define T_BITS SABER_T_BITS
#define SEED_BYTES 32

/* What rounding adds. */
#define H1 (1 << (Q_BITS - P_BITS - 1))
#define H2 ((1 << (P_BITS - 2)) - (1 << (P_BITS - T_BITS - 1)) + H1)

#define Q_BYTES FIELD_BYTES(RING_N, Q_BITS)
#define P_BYTES FIELD_BYTES(RING_N, P_BITS)
#define T_BYTES FIELD_BYTES(RING_N, T_BITS)
/* pk = b || rho, ct = b' || c, and sk = s || pk || H(pk) || z. */
#define PK_RHO (L * P_BYTES)
#define CT_C (L * P_BYTES)
#define SK_PK (L * Q_BYTES)
#define SK_HASH (SK_PK + CRYPTO_PUBLICKEYBYTES)
#define SK_Z (SK_HASH + SEED_BYTES)

#define OPS_POLYS (2 * L + 4)
#define OPS_SECRETS 3
#define OPS_COINS SEED_BYTES
#define OPS_RUNS_AHEAD 1
#include "ops/ops.h"

#include "ops/destination.h"

_Static_assert(RING_Q == 1 << Q_BITS && CRYPTO_PUBLICKEYBYTES == PK_RHO + SEED_BYTES &&
                   CRYPTO_SECRETKEYBYTES == SK_Z + SEED_BYTES &&
                   CRYPTO_CIPHERTEXTBYTES == CT_C + T_BYTES && CRYPTO_BYTES == SEED_BYTES,
               "family.py and this layout disagree");

/* s and b are vectors, which in encryption come to hold s' and b'. `entries` is a pair. */
typedef struct {
    poly s, b, entries;
} vectors;

OPERATION vectors vectors_new(workspace *ws) {
    const poly s = polys_new(ws, L), b = polys_new(ws, L);
    return (vectors){s, b, polys_new(ws, 2)};
}

/* GenSecret, from the running hash. The coefficients lie in [-eta, eta]. */
OPERATION void sample_secret(workspace *ws, poly d) {
    hash_sample_centred(ws, d, SABER_ETA);
    twin_from_poly(ws, d, Q_BITS);
}

/* GenMatrix: A[i][j], which the running hash gives row by row. The coefficients lie in [0, q). */
OPERATION poly expand_entry(workspace *ws, vectors x, unsigned i, unsigned j) {
    const poly entry = poly_at(x.entries, (i * L + j) % 2);
    hash_unpack(ws, entry, Q_BITS, RING_N);
    twin_from_poly(ws, entry, Q_BITS);
    return entry;
}

/* Decode a factor of a product modulo p, from fields of `width` bits. */
OPERATION void read_factor(workspace *ws, poly d, const uint8_t *in, unsigned width) {
    poly_unpack(d, in, FIELD_BYTES(RING_N, width), width, RING_N);
    twin_from_poly(ws, d, P_BITS);
}

/* a = (a + h) >> bits. */
OPERATION void round_off(poly a, int16_t h, unsigned bits) {
    poly_scale_high(a, 1 << (15 - bits), a, h << (15 - bits));
}

/* Round a sum of products from modulo q to modulo p. */
OPERATION void round_sum(workspace *ws, poly sum) {
    poly_from_twin(ws, sum);
    round_off(sum, H1, Q_BITS - P_BITS);
}

/* Saber.PKE.KeyGen, with the matrix's seed rho. The running hash has absorbed the seed of s.
 * It writes s at sk, and pk both at pk and behind s. The running hash is then H, and has absorbed
 * pk. */
OPERATION void generate_keys(workspace *ws, vectors x, uint8_t *pk, uint8_t *sk, secret rho) {
    for (unsigned i = 0; i < L; i++) {
        sample_secret(ws, poly_at(x.s, i));
    }

    /* b = A^T s. Row i of A meets s[i], and adds a term to each part of b. */
    hash_begin_seeded(ws, ENGINE_HASH_SHAKE128, rho, SEED_BYTES, 0, 0);
    for (unsigned i = 0; i < L; i++) {
        for (unsigned j = 0; j < L; j++) {
            twin_mul(ws, poly_at(x.b, j), expand_entry(ws, x, i, j), poly_at(x.s, i), i > 0);
        }
    }

    for (unsigned i = 0; i < L; i++) {
        poly_pack(sk + i * Q_BYTES, poly_at(x.s, i), Q_BITS, RING_N);
    }
    secret_write_twice(pk + PK_RHO, sk + SK_PK + PK_RHO, rho, SEED_BYTES);
    hash_begin(ws, ENGINE_HASH_SHA3_256);
    for (unsigned j = 0; j < L; j++) {
        const poly b = poly_at(x.b, j);
        round_sum(ws, b);
        poly_pack_twice(pk + j * P_BYTES, sk + SK_PK + j * P_BYTES, b, P_BITS);
        hash_absorb_fields(ws, b, P_BITS, pk + j * P_BYTES);
    }
    hash_absorb_secret(ws, rho, SEED_BYTES);
}

/* Decode a vector modulo p into x.b. With `absorbed`, the running hash absorbs its bytes. */
OPERATION void read_vector(workspace *ws, vectors x, const uint8_t *in, bool absorbed) {
    for (unsigned j = 0; j < L; j++) {
        read_factor(ws, poly_at(x.b, j), in + j * P_BYTES, P_BITS);
        if (absorbed) {
            hash_absorb_fields(ws, poly_at(x.b, j), P_BITS, in + j * P_BYTES);
        }
    }
}

/* Saber.PKE.Enc of m with the coins r, to the key whose vector is in x.b and whose seed is at rho.
 * Only the lowest bit of each coefficient of m counts. It computes v before b', which then takes
 * the place of b. If the ciphertext is written, the running hash is then H, and has absorbed it. */
OPERATION void encrypt(workspace *ws, vectors x, poly v, destination ct, const uint8_t *rho, poly m,
                       secret r) {
    /* v = b^T s'. */
    hash_begin_seeded(ws, ENGINE_HASH_SHAKE128, r, SEED_BYTES, 0, 0);
    for (unsigned j = 0; j < L; j++) {
        sample_secret(ws, poly_at(x.s, j));
        twin_mul(ws, v, poly_at(x.b, j), poly_at(x.s, j), j > 0);
    }

    /* b' = A s'. */
    hash_begin(ws, ENGINE_HASH_SHAKE128);
    hash_absorb(ws, rho, SEED_BYTES);
    for (unsigned i = 0; i < L; i++) {
        for (unsigned j = 0; j < L; j++) {
            twin_mul(ws, poly_at(x.b, i), expand_entry(ws, x, i, j), poly_at(x.s, j), j > 0);
        }
    }

    /* c = (v + h1 - m p / 2) >> (log p - log T). */
    poly_from_twin(ws, v);
    poly_scale_add(v, -(1 << (P_BITS - 1)), m, v, MOD_WORD);
    round_off(v, H1, P_BITS - T_BITS);
    emit_packed(ws, ct, CT_C, v, T_BITS, RING_N);

    if (!ct.is_compared) {
        hash_begin(ws, ENGINE_HASH_SHA3_256);
    }
    for (unsigned i = 0; i < L; i++) {
        const poly b = poly_at(x.b, i);
        round_sum(ws, b);
        emit_packed(ws, ct, i * P_BYTES, b, P_BITS, RING_N);
        if (!ct.is_compared) {
            hash_absorb_fields(ws, b, P_BITS, ct.out + i * P_BYTES);
        }
    }
    if (!ct.is_compared) {
        hash_absorb_fields(ws, v, T_BITS, ct.out + CT_C);
    }
}

/* Saber.PKE.Dec: m = (b'^T s + h2 - c p / T) >> (log p - 1), in the lowest bit of each coefficient.
 * The running hash absorbs the ciphertext as it is decoded. It overwrites x and c. */
OPERATION void decrypt(workspace *ws, vectors x, poly m, poly c, const uint8_t *sk,
                       const uint8_t *ct) {
    for (unsigned i = 0; i < L; i++) {
        const poly b = poly_at(x.b, i), s = poly_at(x.s, i);
        read_factor(ws, b, ct + i * P_BYTES, P_BITS);
        hash_absorb_fields(ws, b, P_BITS, ct + i * P_BYTES);
        read_factor(ws, s, sk + i * Q_BYTES, Q_BITS);
        twin_mul(ws, m, b, s, i > 0);
    }
    poly_unpack(c, ct + CT_C, T_BYTES, T_BITS, RING_N);
    hash_absorb_fields(ws, c, T_BITS, ct + CT_C);

    poly_from_twin(ws, m);
    poly_scale_add(m, -(1 << (P_BITS - T_BITS)), c, m, MOD_WORD);
    round_off(m, H2, P_BITS - 1);
}
