/* NTRU-HRSS, Round 1: the ring and the encryption of Round 3, with a binomial sampler and
 * re-encryption. SHAKE128 of m gives the seed of r, the session key, and a confirmation that
 * follows c in the ciphertext. */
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
               "family.py and this layout disagree");

enum { FOR_ENCRYPTION, FOR_F, FOR_G };

/* Ternary d from the SHAKE128 that has absorbed a seed, and then `use` as a 64-bit number. */
OPERATION void sample(workspace *ws, poly d, unsigned use) {
    hash_absorb_number(ws, use, 4);
    hash_absorb_number(ws, 0, 4);
    hash_sample_binomial(ws, d, 4, COUNT);
    poly_scale(d, 1, d, MOD_3);
}

OPERATION void sample_from_coins(workspace *ws, poly d, const uint8_t *seed, unsigned use) {
    hash_begin(ws, ENGINE_HASH_SHAKE128);
    hash_absorb(ws, seed, SEED_BYTES);
    sample(ws, d, use);
}

OPERATION void sample_from_secret(workspace *ws, poly r, secret seed) {
    hash_begin_secret(ws, ENGINE_HASH_SHAKE128, seed, SEED_BYTES);
    sample(ws, r, FOR_ENCRYPTION);
}

/* Squeeze the seed of r, and leave the hash running. */
OPERATION void hash_message(workspace *ws, secret seed, poly m) {
    hash_begin(ws, ENGINE_HASH_SHAKE128);
    hash_absorb_trits(ws, m, COUNT);
    hash_squeeze_into(ws, seed, SEED_BYTES);
}

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    const poly f = poly_new(&ws), G = poly_new(&ws), v = poly_new(&ws), minus_f = poly_new(&ws);
    const poly f_inverse = poly_new(&ws), t = poly_new(&ws), u = poly_new(&ws);

    const uint8_t *seed = coins_take(&ws, SEED_BYTES);
    sample_from_coins(&ws, f, seed, FOR_F);
    poly_correlate_plus(f);
    sample_from_coins(&ws, G, seed, FOR_G);
    poly_correlate_plus(G);
    scale_g(G);

    /* v = 1/f in S_q, and 1/f in S_3. */
    invert_mod_q(&ws, v, f, minus_f, t, u);
    poly_invert(&ws, f_inverse, f, MOD_3);

    /* h = G/f in R. As x - 1 divides G, the inverse in S_q is enough for that. */
    const poly h = t;
    poly_mul(&ws, h, v, G, MOD_Q);

    poly_pack(pk, h, NTRU_LOG_Q, COUNT);
    poly_pack_trits(sk + SK_F, f, COUNT);
    poly_pack_trits(sk + SK_F_INVERSE, f_inverse, COUNT);
    poly_pack(sk + SK_PUBLIC_KEY, h, NTRU_LOG_Q, COUNT);
    return ops_end(&ws);
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    workspace ws;
    ops_begin(&ws);
    const poly m = poly_new(&ws), h = poly_new(&ws), c = poly_new(&ws), r = poly_new(&ws);
    const secret seed = secret_new(&ws);

    sample_from_coins(&ws, m, coins_take(&ws, SEED_BYTES), FOR_ENCRYPTION);
    unpack_balanced(h, pk);

    hash_message(&ws, seed, m);
    hash_squeeze(&ws, ss, KEY_BYTES);
    hash_squeeze(&ws, ct + CT_CONFIRMATION, TERNARY_BYTES);

    sample_from_secret(&ws, r, seed);
    encrypt(&ws, c, r, m, h, m);
    poly_pack(ct, c, NTRU_LOG_Q, COUNT);
    return ops_end(&ws);
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    const poly c = poly_new(&ws), f = poly_new(&ws), a = poly_new(&ws);
    const poly f_inverse = poly_new(&ws), h = poly_new(&ws);
    const secret seed = secret_new(&ws), key = secret_new(&ws);

    /* a = c * f in R, centred. */
    unpack_balanced(c, ct);
    poly_unpack_trits(f, sk + SK_F, COUNT);
    poly_mul(&ws, a, c, f, MOD_Q);

    /* m = a / f in S_3. */
    const poly m = f;
    poly_unpack_trits(f_inverse, sk + SK_F_INVERSE, COUNT);
    poly_scale(a, 1, a, MOD_3);
    poly_mul(&ws, m, a, f_inverse, MOD_3);
    poly_mod_phi(m, m, MOD_3);

    /* Encapsulate m again, and require the same ciphertext. */
    const poly r = a;
    unpack_balanced(h, sk + SK_PUBLIC_KEY);
    hash_message(&ws, seed, m);
    hash_squeeze_into(&ws, key, KEY_BYTES);
    require_squeezed(&ws, ct + CT_CONFIRMATION, TERNARY_BYTES);
    sample_from_secret(&ws, r, seed);
    encrypt(&ws, c, r, m, h, m);
    require_packed(&ws, ct, c, NTRU_LOG_Q, COUNT);

    secret_output_or_zeros(&ws, ss, key, KEY_BYTES);
    return ops_end_with_verdict(&ws);
}
