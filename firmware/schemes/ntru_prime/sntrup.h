/* The core of Streamlined NTRU Prime, which both rounds share. */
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

OPERATION void centre_public_key(poly h) { poly_affine(h, 1, h, -HALF_Q, MOD_WORD); }

/* Write pk = h = g / 3f, and the secret key's first SK_CORE_BYTES. */
OPERATION void make_keys(workspace *ws, uint8_t *pk, uint8_t *sk, bool signed_sort) {
    const poly g = poly_new(ws), f = poly_new(ws), inverse = poly_new(ws), h = poly_new(ws);

    /* A refused g has nothing to do with the one that is kept, so the retry may show. */
    do {
        poly_sample_small(g, coins_take(ws, WORD_BYTES));
    } while (!poly_try_invert_mod3(ws, inverse, g));
    poly_start_short(ws, f, coins_take(ws, WORD_BYTES), PRIME_W, signed_sort);
    encode_small(sk + SK_G_INVERSE, inverse, inverse);
    poly_finish_short(f);

    poly_scale(h, 3, f, MOD_WORD);
    poly_invert_mod_q(ws, inverse, h);
    encode_small(sk + SK_F, f, f);
    poly_mul(ws, h, inverse, g, MOD_Q);
    poly_affine(h, 1, h, HALF_Q, MOD_WORD);
    poly_encode(ws, pk, h, &full_code);
    memcpy(sk + SK_PUBLIC_KEY, pk, FULL_BYTES);
}

/* Sample a short r, read h, and start c = h * r. */
OPERATION void start_encryption(workspace *ws, poly r, poly h, poly c, const uint8_t *pk,
                                bool signed_sort) {
    poly_start_short(ws, r, coins_take(ws, WORD_BYTES), PRIME_W, signed_sort);
    poly_decode(h, pk, &full_code);
    poly_finish_short(r);
    centre_public_key(h);
    poly_mul(ws, c, h, r, MOD_Q);
}

/* Recover r from a rounded polynomial, require its weight, and start c = h * r. Return a
 * polynomial that is free again.
 *
 * The specification puts a fixed short polynomial in place of an r of the wrong weight. Its
 * ciphertext would have decrypted correctly, so it never matches, and the check does as well. */
OPERATION poly decrypt_and_reencrypt(workspace *ws, poly r, poly c, const uint8_t *rounded,
                                     const uint8_t *sk) {
    const poly f = r, e = poly_new(ws), g_inverse = poly_new(ws), h = poly_new(ws);
    decode_small(f, sk + SK_F);
    poly_scale(f, 3, f, MOD_WORD);
    decode_rounded(c, rounded);
    poly_mul(ws, e, c, f, MOD_Q);
    decode_small(g_inverse, sk + SK_G_INVERSE);

    poly_scale(e, 1, e, MOD_3);
    poly_mul(ws, r, e, g_inverse, MOD_3);
    poly_decode(h, sk + SK_PUBLIC_KEY, &full_code);
    centre_public_key(h);

    poly_mul(ws, c, h, r, MOD_Q);
    require_weight(ws, r, PRIME_W);
    return e;
}
