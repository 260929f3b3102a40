/* Saber's public-key encryption. The catalogue defines SABER_L, SABER_ETA and SABER_T_BITS.
 *
 * The multiplier is the busiest unit, so the code is a row of products with all else between them.
 * Operations start in the order written: what follows a product runs beside it, and prepares the
 * next one or finishes an earlier one.
 */
#pragma once

#include <string.h>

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
#define PK_RHO (L * P_BYTES)
#define CT_C (L * P_BYTES)
/* The secret key goes on from s with the public key, its hash, and the rejection key z. */
#define SK_PK (L * Q_BYTES)
#define SK_HASH (SK_PK + CRYPTO_PUBLICKEYBYTES)
#define SK_Z (SK_HASH + SEED_BYTES)

#define OPS_POLYS (2 * L + 4)
#define OPS_SECRETS 3
#define OPS_COINS SEED_BYTES
#include "ops/ops.h"

_Static_assert(RING_Q == 1 << Q_BITS && CRYPTO_PUBLICKEYBYTES == PK_RHO + SEED_BYTES &&
                   CRYPTO_SECRETKEYBYTES == SK_Z + SEED_BYTES &&
                   CRYPTO_CIPHERTEXTBYTES == CT_C + T_BYTES && CRYPTO_BYTES == SEED_BYTES,
               "the catalogue's sizes differ");

/* s and b are vectors, which in encryption hold s' and b'. The matrix is never stored: the public
 * factors take turns in the pair a. */
typedef struct {
    poly s, b, a;
} vectors;

OPERATION vectors vectors_new(workspace *ws) {
    const poly s = polys_new(ws, L), b = polys_new(ws, L);
    return (vectors){s, b, polys_new(ws, 2)};
}

OPERATION poly factor(vectors x, unsigned turn) { return poly_at(x.a, turn % 2); }

/* The running hash gives the secret vector in order, or the matrix row by row. */
OPERATION void sample_secret(workspace *ws, poly d) {
    hash_sample_centred(ws, d, SABER_ETA);
    twin_from_poly(ws, d, Q_BITS);
}

OPERATION void expand_entry(workspace *ws, poly d) {
    hash_unpack(ws, d, Q_BITS, RING_N);
    twin_from_poly(ws, d, Q_BITS);
}

OPERATION void begin_stream(workspace *ws, const uint8_t *seed) {
    hash_begin(ws, ENGINE_HASH_SHAKE128);
    hash_absorb(ws, seed, SEED_BYTES);
}

/* A factor of a product modulo p. */
OPERATION void read_factor(workspace *ws, poly d, const uint8_t *in, unsigned width) {
    poly_unpack(d, in, FIELD_BYTES(RING_N, width), width, RING_N);
    twin_from_poly(ws, d, P_BITS);
}

/* a = (a + h) >> bits. Packing drops the bits above the modulus. */
OPERATION void round_off(poly a, int16_t h, unsigned bits) {
    poly_scale_high(a, 1 << (15 - bits), a, h << (15 - bits));
}

OPERATION void round_sum(workspace *ws, poly sum) {
    poly_from_twin(ws, sum);
    round_off(sum, H1, Q_BITS - P_BITS);
}

OPERATION void write_key_part(uint8_t *pk, uint8_t *sk, vectors x, unsigned j) {
    poly_pack_twice(pk + j * P_BYTES, sk + SK_PK + j * P_BYTES, poly_at(x.b, j), P_BITS);
}

/* b = R(A^T s). Row i of A meets s[i], so no part of b is whole before the last row. */
OPERATION void generate_keys(workspace *ws, uint8_t *pk, uint8_t *sk) {
    const vectors x = vectors_new(ws);
    begin_stream(ws, coins_take(ws, SEED_BYTES));
    hash_squeeze(ws, pk + PK_RHO, SEED_BYTES);
    begin_stream(ws, coins_take(ws, SEED_BYTES));
    for (unsigned i = 0; i < L; i++) {
        sample_secret(ws, poly_at(x.s, i));
    }
    begin_stream(ws, pk + PK_RHO);
    expand_entry(ws, factor(x, 0));
    memcpy(sk + SK_PK + PK_RHO, pk + PK_RHO, SEED_BYTES);
    memcpy(sk + SK_Z, coins_take(ws, SEED_BYTES), SEED_BYTES);

    for (unsigned i = 0, turn = 0; i < L; i++) {
        for (unsigned j = 0; j < L; j++) {
            twin_mul(ws, poly_at(x.b, j), factor(x, turn), poly_at(x.s, i), i > 0);
            if (++turn < L * L) {
                expand_entry(ws, factor(x, turn));
            }
            if (i == 0) {
                poly_pack(sk + j * Q_BYTES, poly_at(x.s, j), Q_BITS, RING_N);
            } else if (i == L - 1 && j > 0) {
                round_sum(ws, poly_at(x.b, j - 1));
                write_key_part(pk, sk, x, j - 1);
            }
        }
    }
    hash_begin(ws, ENGINE_HASH_SHA3_256);
    for (unsigned j = 0; j < L; j++) {
        if (j == L - 1) {
            round_sum(ws, poly_at(x.b, j));
            write_key_part(pk, sk, x, j);
        }
        hash_absorb_fields(ws, poly_at(x.b, j), P_BITS, pk + j * P_BYTES);
    }
    hash_absorb(ws, pk + PK_RHO, SEED_BYTES);
    hash_squeeze(ws, sk + SK_HASH, SEED_BYTES);
}

/* Encryption writes its ciphertext to `out`, or else requires it to equal `expected`. */
typedef struct {
    bool compared;
    uint8_t *out;
    const uint8_t *expected;
} ciphertext;

OPERATION void emit(workspace *ws, ciphertext ct, size_t offset, poly a, unsigned width) {
    if (ct.compared) {
        require_packed(ws, ct.expected + offset, a, width, RING_N);
    } else {
        poly_pack(ct.out + offset, a, width, RING_N);
    }
}

OPERATION void absorb_written(workspace *ws, ciphertext ct, vectors x, unsigned i) {
    if (!ct.compared) {
        hash_absorb_fields(ws, poly_at(x.b, i), P_BITS, ct.out + i * P_BYTES);
    }
}

/* Before encrypt, wherever the CPU has time for it. */
OPERATION void read_first_key_part(workspace *ws, vectors x, const uint8_t *pk) {
    read_factor(ws, factor(x, 0), pk, P_BITS);
}

/* Emit b' = R(A s'), and start v = b^T s', with s' from the coins r. The terms of v need no hash,
 * so the first runs while s' is sampled, and the others while b' is hashed: if the ciphertext is
 * written, the running hash is then H, and has absorbed b'. */
OPERATION void encrypt(workspace *ws, vectors x, poly v, ciphertext ct, const uint8_t *pk,
                       secret r) {
    hash_begin(ws, ENGINE_HASH_SHAKE128);
    hash_absorb_secret(ws, r, SEED_BYTES);
    for (unsigned j = 0; j < L; j++) {
        sample_secret(ws, poly_at(x.s, j));
        if (j == 0) {
            twin_mul(ws, v, factor(x, 0), x.s, false);
        }
    }
    unsigned turn = 1;
    begin_stream(ws, pk + PK_RHO);
    expand_entry(ws, factor(x, turn));
    for (unsigned i = 0; i < L; i++) {
        for (unsigned j = 0; j < L; j++) {
            twin_mul(ws, poly_at(x.b, i), factor(x, turn), poly_at(x.s, j), j > 0);
            if (++turn <= L * L) {
                expand_entry(ws, factor(x, turn));
            }
            if (i > 0 && j == 0) {
                round_sum(ws, poly_at(x.b, i - 1));
            }
            /* Not beside the very last product, where the CPU has the key to read. */
            if (i > 0 && j == L - 2) {
                emit(ws, ct, (i - 1) * P_BYTES, poly_at(x.b, i - 1), P_BITS);
            }
        }
    }
    if (!ct.compared) {
        hash_begin(ws, ENGINE_HASH_SHA3_256);
    }
    for (unsigned j = 1; j < L; j++, turn++) {
        absorb_written(ws, ct, x, j - 1);
        read_factor(ws, factor(x, turn), pk + j * P_BYTES, P_BITS);
        twin_mul(ws, v, factor(x, turn), poly_at(x.s, j), true);
        if (j == 1) {
            round_sum(ws, poly_at(x.b, L - 1));
        }
    }
    emit(ws, ct, (L - 1) * P_BYTES, poly_at(x.b, L - 1), P_BITS);
    absorb_written(ws, ct, x, L - 1);
}

/* Emit c, which then is in v. Only the lowest bit of each coefficient of m counts. */
OPERATION void finish_ciphertext(workspace *ws, poly v, ciphertext ct, poly m) {
    poly_from_twin(ws, v);
    poly_scale_add(v, -(1 << (P_BITS - 1)), m, v, MOD_WORD);
    round_off(v, H1, P_BITS - T_BITS);
    emit(ws, ct, CT_C, v, T_BITS);
}

/* Start m = b'^T s, and read c. The running hash absorbs the ciphertext on the way. */
OPERATION void decrypt(workspace *ws, vectors x, poly m, poly c, const uint8_t *ct,
                       const uint8_t *sk) {
    for (unsigned i = 0; i < L; i++) {
        const poly b = poly_at(x.b, i), s = poly_at(x.s, i);
        read_factor(ws, b, ct + i * P_BYTES, P_BITS);
        hash_absorb_fields(ws, b, P_BITS, ct + i * P_BYTES);
        read_factor(ws, s, sk + i * Q_BYTES, Q_BITS);
        twin_mul(ws, m, b, s, i > 0);
    }
    poly_unpack(c, ct + CT_C, T_BYTES, T_BITS, RING_N);
    hash_absorb_fields(ws, c, T_BITS, ct + CT_C);
}

OPERATION void finish_message(workspace *ws, poly m, poly c) {
    poly_from_twin(ws, m);
    poly_scale_add(m, -(1 << (P_BITS - T_BITS)), c, m, MOD_WORD);
    round_off(m, H2, P_BITS - 1);
}
