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
               "family.py and this layout disagree");

/* The second half of the coins gives g in key generation, and m in encapsulation. */
OPERATION void sample_second(workspace *ws, poly d, const uint8_t *coins) {
    if (NTRU_HRSS) {
        poly_sample_mod3(d, coins + COUNT, COUNT);
    } else {
        poly_sample_fixed(ws, d, coins + COUNT, COUNT, HALF_WEIGHT, HALF_WEIGHT);
    }
}

/* The shared secret is SHA3-256 of r and then m. */
OPERATION void hash_message(workspace *ws, poly r, poly m) {
    hash_begin(ws, ENGINE_HASH_SHA3_256);
    hash_absorb_trits(ws, r, COUNT);
    hash_absorb_trits(ws, m, COUNT);
}

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    const poly f = poly_new(&ws), G = poly_new(&ws), Gf = poly_new(&ws), v = poly_new(&ws);
    const poly f_inverse = poly_new(&ws), t = poly_new(&ws), u = poly_new(&ws);

    const uint8_t *coins = coins_take(&ws, SAMPLE_BYTES);
    poly_sample_mod3(f, coins, COUNT);
    sample_second(&ws, G, coins);
    if (NTRU_HRSS) {
        poly_correlate_plus(f);
        poly_correlate_plus(G);
    }
    scale_g(G);

    /* v = 1/(Gf) in S_q, and 1/f in S_3. */
    poly_mul(&ws, Gf, G, f, MOD_Q);
    invert_mod_q(&ws, v, Gf, Gf, t, u);
    poly_invert(&ws, f_inverse, f, MOD_3);

    /* h = vG^2 in R, and 1/h = vf^2 in S_q. */
    const poly h = Gf, h_inverse = u;
    poly_mul(&ws, t, v, G, MOD_Q);
    poly_mul(&ws, h, t, G, MOD_Q);
    poly_mul(&ws, t, v, f, MOD_Q);
    poly_mul(&ws, h_inverse, t, f, MOD_Q);
    poly_mod_phi(h_inverse, h_inverse, MOD_Q);
    memcpy(sk + SK_REJECTION_KEY, coins_take(&ws, KEY_BYTES), KEY_BYTES);

    poly_pack(pk, h, NTRU_LOG_Q, COUNT);
    poly_pack_trits(sk + SK_F, f, COUNT);
    poly_pack_trits(sk + SK_F_INVERSE, f_inverse, COUNT);
    poly_pack(sk + SK_H_INVERSE, h_inverse, NTRU_LOG_Q, COUNT);
    return ops_end(&ws);
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    workspace ws;
    ops_begin(&ws);
    const poly h = poly_new(&ws), r = poly_new(&ws), m = poly_new(&ws), c = poly_new(&ws);
    const poly lifted = NTRU_HRSS ? poly_new(&ws) : m;

    unpack_balanced(h, pk);
    const uint8_t *coins = coins_take(&ws, SAMPLE_BYTES);
    poly_sample_mod3(r, coins, COUNT);
    sample_second(&ws, m, coins);

    hash_message(&ws, r, m);
    hash_squeeze(&ws, ss, KEY_BYTES);

    encrypt(&ws, c, r, m, h, lifted);
    poly_pack(ct, c, NTRU_LOG_Q, COUNT);
    return ops_end(&ws);
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    const poly c = poly_new(&ws), f = poly_new(&ws), a = poly_new(&ws);
    const poly f_inverse = poly_new(&ws), h_inverse = poly_new(&ws);
    const secret accepted = secret_new(&ws), rejected = secret_new(&ws);

    /* The spare bits of the last byte must be 0. Unpacking puts them into the last coefficient. */
    poly_unpack(c, ct, PACKED_BYTES, NTRU_LOG_Q, NTRU_N);
    require_coefficient(&ws, c, NTRU_N - 1, 0);
    poly_balance(c);

    /* a = c * f in R, centred. */
    poly_unpack_trits(f, sk + SK_F, COUNT);
    poly_mul(&ws, a, c, f, MOD_Q);

    /* m = a / f in S_3. HRSS's Lift(m) is x - 1 times m / (x - 1), so it wants that quotient first,
     * and gets it by dividing 1/f. */
    const poly m = f;
    poly_unpack_trits(f_inverse, sk + SK_F_INVERSE, COUNT);
    if (NTRU_HRSS) {
        poly_div_x_minus_1(f_inverse, f_inverse);
    }
    poly_scale(a, 1, a, MOD_3);
    poly_mul(&ws, m, a, f_inverse, MOD_3);

    /* r = (c - Lift(m)) / h in S_q. HRSS takes the factor x - 1 out of both c and Lift(m), and puts
     * it into 1/h, so that fewer steps depend on m. */
    const poly r = f_inverse;
    poly_unpack(h_inverse, sk + SK_H_INVERSE, PACKED_BYTES, NTRU_LOG_Q, COUNT);
    if (NTRU_HRSS) {
        poly_cancel_x_minus_1(c, c);
        poly_mul_x_minus_1(h_inverse, h_inverse);
    }
    poly_mod_phi(m, m, MOD_3);
    poly_scale_add(c, -1, m, c, MOD_Q);
    poly_mul(&ws, r, c, h_inverse, MOD_Q);

    /* HRSS has yet to get m itself. Any ternary m is valid there, and HPS requires its weights. */
    if (NTRU_HRSS) {
        poly_mul_x_minus_1(m, m);
        poly_mod_phi(m, m, MOD_3);
    } else {
        require_weights(&ws, m, HALF_WEIGHT, HALF_WEIGHT);
    }

    /* A valid m and a ternary r imply that c encrypts them, so there is no re-encryption. */
    poly_mod_phi(r, r, MOD_Q);
    require_bounded(&ws, r, 1);

    hash_begin(&ws, ENGINE_HASH_SHA3_256);
    hash_absorb(&ws, sk + SK_REJECTION_KEY, KEY_BYTES);
    hash_absorb(&ws, ct, PACKED_BYTES);
    hash_squeeze_into(&ws, rejected, KEY_BYTES);
    hash_message(&ws, r, m);
    hash_squeeze_into(&ws, accepted, KEY_BYTES);
    secret_output(&ws, ss, accepted, rejected, KEY_BYTES);
    return ops_end(&ws);
}
