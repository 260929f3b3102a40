/* The core of Streamlined NTRU Prime, which both rounds share. Each defines SIGNED_SORT, which
 * says whether the sampler of short polynomials sorts its words as signed numbers. */
#pragma once

#define OPS_POLYS 5
#define OPS_SECRETS 3
#define OPS_HASHES USES_SHA512

#include "common.h"

/* The secret key starts with f, 1/g modulo 3, and the public key. */
#define SK_F 0
#define SK_G_INVERSE (SK_F + SMALL_BYTES)
#define SK_PUBLIC_KEY (SK_G_INVERSE + SMALL_BYTES)
#define SK_CORE_BYTES (SK_PUBLIC_KEY + FULL_BYTES)

static const radix_code full_code = FULL_CODE;

/* A public key is encoded as the digits h[i] + HALF_Q. Encoding leaves h unspecified. */
OPERATION void encode_public_key(workspace *ws, uint8_t *pk, poly h) {
    poly_affine(h, 1, h, HALF_Q, MOD_WORD);
    poly_encode(ws, pk, h, &full_code);
}

OPERATION void decode_public_key(poly h, const uint8_t *pk) {
    poly_decode(h, pk, &full_code);
    poly_affine(h, 1, h, -HALF_Q, MOD_WORD);
}

OPERATION void sample_short(workspace *ws, poly d) {
    poly_sample_short(ws, d, coins_take(ws, WORD_BYTES), PRIME_W, SIGNED_SORT);
}

/* Write pk, and the secret key's first SK_CORE_BYTES. */
OPERATION void make_keys(workspace *ws, uint8_t *pk, uint8_t *sk) {
    const poly g = poly_new(ws), g_inverse = poly_new(ws), f = poly_new(ws);
    const poly reciprocal = poly_new(ws), h = poly_new(ws);

    /* g is small and has an inverse in R_3. A refused g says nothing about the one that is kept, so
     * a retry may show in the time. */
    do {
        poly_sample_small(g, coins_take(ws, WORD_BYTES));
    } while (!poly_try_invert_mod3(ws, g_inverse, g));
    sample_short(ws, f);

    /* h = g / 3f in R_q. */
    poly_scale(h, 3, f, MOD_WORD);
    poly_invert_mod_q(ws, reciprocal, h);
    poly_mul(ws, h, reciprocal, g, MOD_Q);

    encode_small(sk + SK_F, f, f);
    encode_small(sk + SK_G_INVERSE, g_inverse, g_inverse);
    encode_public_key(ws, pk, h);
    copy_public_key(sk + SK_PUBLIC_KEY, pk);
}

/* c = h * r in R_q. Its encoding rounds it. h is overwritten with the public key. */
OPERATION void encrypt(workspace *ws, poly c, poly r, const uint8_t *pk, poly h) {
    decode_public_key(h, pk);
    poly_mul(ws, c, h, r, MOD_Q);
}

/* Recover r from a rounded polynomial, and require that it is short. It overwrites c, e and
 * g_inverse.
 *
 * The specification puts a fixed short polynomial in place of an r of the wrong weight. The
 * ciphertext of that polynomial decrypts correctly, so it cannot be the one that was given. The
 * replacement thus always ends in a rejection, and so does the check here. */
OPERATION void decrypt(workspace *ws, poly r, const uint8_t *rounded, const uint8_t *sk, poly c,
                       poly e, poly g_inverse) {
    /* e = 3fc in R_q, centred, and then reduced modulo 3. */
    const poly f = r;
    decode_small(f, sk + SK_F);
    poly_scale(f, 3, f, MOD_WORD);
    decode_rounded(c, rounded);
    poly_mul(ws, e, c, f, MOD_Q);

    /* r = e / g in R_3. */
    decode_small(g_inverse, sk + SK_G_INVERSE);
    poly_scale(e, 1, e, MOD_3);
    poly_mul(ws, r, e, g_inverse, MOD_3);
    require_weight(ws, r, PRIME_W);
}
