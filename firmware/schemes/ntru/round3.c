/* NTRU-HPS and NTRU-HRSS, Round 3. */
#include <string.h>

/* HPS has q/8 - 2 non-zero coefficients in g and m, half of each sign. */
#define HALF_WEIGHT (RING_Q / 16 - 1)
/* One byte a coefficient for the first polynomial; for the second, a byte or a 30-bit key. */
#define SAMPLE_BYTES (COUNT + (NTRU_HRSS ? COUNT : FIELD_BYTES(COUNT, 30)))

/* The secret key goes on with 1/h modulo q, and the rejection key. */
#define SK_H_INVERSE (SK_F_INVERSE + TERNARY_BYTES)
#define SK_REJECTION_KEY (SK_H_INVERSE + PACKED_BYTES)

#define OPS_COINS SAMPLE_BYTES
#include "core.h"

_Static_assert(CRYPTO_PUBLICKEYBYTES == PACKED_BYTES && CRYPTO_CIPHERTEXTBYTES == PACKED_BYTES &&
                   CRYPTO_SECRETKEYBYTES == SK_REJECTION_KEY + KEY_BYTES &&
                   CRYPTO_BYTES == KEY_BYTES,
               "the catalogue's sizes differ");

/* g in key generation, and m in encapsulation. */
OPERATION void sample_second(workspace *ws, poly d, const uint8_t *coins) {
    if (NTRU_HRSS) {
        poly_sample_mod3(d, coins + COUNT, COUNT);
    } else {
        poly_sample_fixed(ws, d, coins + COUNT, COUNT, HALF_WEIGHT, HALF_WEIGHT);
    }
}

/* The shared key is the hash of r and then m. */
OPERATION void begin_key(workspace *ws, poly r) {
    hash_begin(ws, ENGINE_HASH_SHA3_256);
    hash_absorb_trits(ws, r, COUNT);
}

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    const poly f = poly_new(&ws), g = poly_new(&ws), gf = poly_new(&ws), v = poly_new(&ws);
    const poly f_inverse = poly_new(&ws), t = poly_new(&ws), u = poly_new(&ws);

    const uint8_t *coins = coins_take(&ws, SAMPLE_BYTES);
    sample_second(&ws, g, coins);
    poly_sample_mod3(f, coins, COUNT);
    if (NTRU_HRSS) {
        poly_correlate_plus(g);
        poly_mul_x_minus_1(g, g);
        poly_correlate_plus(f);
    }
    poly_scale(g, 3, g, MOD_Q);

    /* v = 1/(gf) modulo q and Phi serves both h = g/f and its inverse. */
    poly_mul(&ws, gf, g, f, MOD_Q);
    poly_invert(&ws, v, gf, MOD_2);
    poly_pack_trits(sk + SK_F, f, COUNT);
    memcpy(sk + SK_REJECTION_KEY, coins_take(&ws, KEY_BYTES), KEY_BYTES);
    poly_invert(&ws, f_inverse, f, MOD_3);
    poly_scale(gf, -1, gf, MOD_Q);
    raise_inverse(&ws, v, gf, t, u);

    const poly h = gf, h_inverse = u;
    poly_mul(&ws, t, v, g, MOD_Q);
    poly_mul(&ws, h, t, g, MOD_Q);
    poly_mul(&ws, t, v, f, MOD_Q);
    poly_pack(pk, h, NTRU_LOG_Q, COUNT);
    poly_mul(&ws, h_inverse, t, f, MOD_Q);
    poly_mod_phi(h_inverse, h_inverse, MOD_Q);
    poly_pack(sk + SK_H_INVERSE, h_inverse, NTRU_LOG_Q, COUNT);
    poly_pack_trits(sk + SK_F_INVERSE, f_inverse, COUNT);
    return ops_end(&ws);
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    workspace ws;
    ops_begin(&ws);
    const poly r = poly_new(&ws), m = poly_new(&ws), h = poly_new(&ws), c = poly_new(&ws);

    poly_unpack(h, pk, PACKED_BYTES, NTRU_LOG_Q, COUNT);
    poly_balance(h);
    const uint8_t *coins = coins_take(&ws, SAMPLE_BYTES);
    poly_sample_mod3(r, coins, COUNT);
    poly_mul(&ws, c, r, h, MOD_Q);

    begin_key(&ws, r);
    sample_second(&ws, m, coins);
    hash_absorb_trits(&ws, m, COUNT);
    const poly lifted = lift(NTRU_HRSS ? poly_new(&ws) : m, m);
    hash_squeeze(&ws, ss, KEY_BYTES);

    poly_scale_add(c, 1, lifted, c, MOD_Q);
    poly_pack(ct, c, NTRU_LOG_Q, COUNT);
    return ops_end(&ws);
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    const poly c = poly_new(&ws), f = poly_new(&ws), a = poly_new(&ws);
    const poly f_inverse = poly_new(&ws), h_inverse = poly_new(&ws);

    poly_unpack_trits(f, sk + SK_F, COUNT);
    /* Unpacking n coefficients puts the spare bits of the last byte into the last one. */
    poly_unpack(c, ct, PACKED_BYTES, NTRU_LOG_Q, NTRU_N);
    require_coefficient(&ws, c, NTRU_N - 1, 0);
    poly_balance(c);
    poly_mul(&ws, a, c, f, MOD_Q);

    /* HRSS lifts m by way of m / (x - 1). Dividing 1/f instead can be done beside a product. */
    const poly m = f;
    poly_unpack_trits(f_inverse, sk + SK_F_INVERSE, COUNT);
    if (NTRU_HRSS) {
        poly_div_x_minus_1(f_inverse, f_inverse);
    }
    poly_mod_phi(a, a, MOD_3);
    poly_mul(&ws, m, a, f_inverse, MOD_3);
    poly_unpack(h_inverse, sk + SK_H_INVERSE, PACKED_BYTES, NTRU_LOG_Q, COUNT);
    poly_mod_phi(m, m, MOD_3);
    if (NTRU_HRSS) {
        poly_mul_x_minus_1(m, m);
    }

    /* Here m is lifted, and HRSS reduces it again. */
    const poly r = f_inverse;
    poly_scale_add(c, -1, m, c, MOD_Q);
    poly_mul(&ws, r, c, h_inverse, MOD_Q);
    if (NTRU_HRSS) {
        poly_mod_phi(m, m, MOD_3);
    } else {
        require_weights(&ws, m, HALF_WEIGHT, HALF_WEIGHT);
    }
    hash_begin(&ws, ENGINE_HASH_SHA3_256);
    hash_absorb(&ws, sk + SK_REJECTION_KEY, KEY_BYTES);
    hash_absorb(&ws, ct, PACKED_BYTES);
    const secret rejected = hash_squeeze_secret(&ws, KEY_BYTES);

    /* A ternary r and a valid m imply that c encrypts them, so there is no re-encryption. */
    poly_mod_phi(r, r, MOD_Q);
    begin_key(&ws, r);
    require_bounded(&ws, r, 1);
    hash_absorb_trits(&ws, m, COUNT);
    secret_output(&ws, ss, hash_squeeze_secret(&ws, KEY_BYTES), rejected, KEY_BYTES);
    return ops_end(&ws);
}
