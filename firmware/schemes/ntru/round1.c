/* NTRU-HRSS, Round 1: the ring and the encryption of Round 3, with a binomial sampler and
 * re-encryption. SHAKE128 of m gives the seed of r, the session key, and a confirmation that
 * follows c in the ciphertext. */
#include <string.h>

#define SEED_BYTES 32
#define OPS_COINS SEED_BYTES
#define OPS_SECRETS 3
#include "core.h"

#define SK_PUBLIC_KEY (SK_F_INVERSE + TERNARY_BYTES)
#define CT_CONFIRMATION PACKED_BYTES

_Static_assert(CRYPTO_PUBLICKEYBYTES == PACKED_BYTES &&
                   CRYPTO_SECRETKEYBYTES == SK_PUBLIC_KEY + PACKED_BYTES &&
                   CRYPTO_CIPHERTEXTBYTES == CT_CONFIRMATION + TERNARY_BYTES &&
                   CRYPTO_BYTES == KEY_BYTES,
               "the catalogue's sizes differ");

enum { FOR_ENCRYPTION, FOR_F, FOR_G };

/* Ternary d from the SHAKE128 that has absorbed a seed, and then `use` as a 64-bit number. */
OPERATION void sample(workspace *ws, poly d, unsigned use) {
    static const _Alignas(4) uint8_t suffixes[][8] = {{FOR_ENCRYPTION}, {FOR_F}, {FOR_G}};
    hash_absorb(ws, suffixes[use], sizeof suffixes[use]);
    hash_sample_binomial(ws, d, 4, COUNT);
    poly_scale(d, 1, d, MOD_3);
}

OPERATION void sample_from_coins(workspace *ws, poly d, const uint8_t *seed, unsigned use) {
    hash_begin(ws, ENGINE_HASH_SHAKE128);
    hash_absorb(ws, seed, SEED_BYTES);
    sample(ws, d, use);
}

/* Return the seed of r, and leave the hash running. */
OPERATION secret hash_message(workspace *ws, poly m) {
    hash_begin(ws, ENGINE_HASH_SHAKE128);
    hash_absorb_trits(ws, m, COUNT);
    return hash_squeeze_secret(ws, SEED_BYTES);
}

OPERATION void unpack_public_key(poly h, const uint8_t *pk) {
    poly_unpack(h, pk, PACKED_BYTES, NTRU_LOG_Q, COUNT);
    poly_balance(h);
}

/* c = r * h + Lift(m), which overwrites m. */
OPERATION void encrypt(workspace *ws, poly c, poly m, poly h, secret seed, poly r) {
    hash_begin(ws, ENGINE_HASH_SHAKE128);
    hash_absorb_secret(ws, seed, SEED_BYTES);
    sample(ws, r, FOR_ENCRYPTION);
    poly_mul(ws, c, r, h, MOD_Q);
    poly_scale_add(c, 1, lift(m, m), c, MOD_Q);
}

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    const poly f = poly_new(&ws), g = poly_new(&ws), v = poly_new(&ws);
    const poly f_inverse = poly_new(&ws), t = poly_new(&ws), u = poly_new(&ws);

    const uint8_t *seed = coins_take(&ws, SEED_BYTES);
    sample_from_coins(&ws, f, seed, FOR_F);
    poly_correlate_plus(f);
    poly_invert(&ws, v, f, MOD_2);
    poly_pack_trits(sk + SK_F, f, COUNT);
    sample_from_coins(&ws, g, seed, FOR_G);
    poly_correlate_plus(g);
    poly_mul_x_minus_1(g, g);
    poly_scale(g, 3, g, MOD_Q);

    const poly minus_f = poly_new(&ws), h = t;
    poly_scale(minus_f, -1, f, MOD_Q);
    poly_invert(&ws, f_inverse, f, MOD_3);
    raise_inverse(&ws, v, minus_f, t, u);

    /* As x - 1 divides g, an inverse modulo Phi gives h modulo x^n - 1. */
    poly_mul(&ws, h, v, g, MOD_Q);
    poly_pack_trits(sk + SK_F_INVERSE, f_inverse, COUNT);
    poly_pack(pk, h, NTRU_LOG_Q, COUNT);
    memcpy(sk + SK_PUBLIC_KEY, pk, PACKED_BYTES);
    return ops_end(&ws);
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    workspace ws;
    ops_begin(&ws);
    const poly m = poly_new(&ws), h = poly_new(&ws), c = poly_new(&ws), r = poly_new(&ws);

    sample_from_coins(&ws, m, coins_take(&ws, SEED_BYTES), FOR_ENCRYPTION);
    const secret seed = hash_message(&ws, m);
    unpack_public_key(h, pk);
    hash_squeeze(&ws, ss, KEY_BYTES);
    hash_squeeze(&ws, ct + CT_CONFIRMATION, TERNARY_BYTES);
    encrypt(&ws, c, m, h, seed, r);
    poly_pack(ct, c, NTRU_LOG_Q, COUNT);
    return ops_end(&ws);
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    const poly c = poly_new(&ws), f = poly_new(&ws), a = poly_new(&ws);
    const poly f_inverse = poly_new(&ws), h = poly_new(&ws);

    poly_unpack_trits(f, sk + SK_F, COUNT);
    poly_unpack(c, ct, PACKED_BYTES, NTRU_LOG_Q, COUNT);
    poly_balance(c);
    poly_mul(&ws, a, c, f, MOD_Q);

    const poly m = f;
    poly_unpack_trits(f_inverse, sk + SK_F_INVERSE, COUNT);
    poly_mod_phi(a, a, MOD_3);
    poly_mul(&ws, m, a, f_inverse, MOD_3);
    unpack_public_key(h, sk + SK_PUBLIC_KEY);
    poly_mod_phi(m, m, MOD_3);

    const secret seed = hash_message(&ws, m), key = hash_squeeze_secret(&ws, KEY_BYTES);
    require_squeezed(&ws, ct + CT_CONFIRMATION, TERNARY_BYTES);
    encrypt(&ws, c, m, h, seed, a);
    require_packed(&ws, ct, c, NTRU_LOG_Q, COUNT);
    secret_output_or_zeros(&ws, ss, key, KEY_BYTES);
    return ops_end_with_verdict(&ws);
}
