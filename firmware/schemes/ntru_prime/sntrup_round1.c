/* Streamlined NTRU Prime, Round 1. SHA-512 of r gives a confirmation and then the session key; a
 * ciphertext is that confirmation, then Round(h * r). */
#define SIGNED_SORT true
#include "sntrup.h"

#define CT_ROUNDED HASH_BYTES

_Static_assert(CRYPTO_PUBLICKEYBYTES == FULL_BYTES && CRYPTO_SECRETKEYBYTES == SK_CORE_BYTES &&
                   CRYPTO_CIPHERTEXTBYTES == CT_ROUNDED + ROUNDED_BYTES,
               "family.py and this layout disagree");

OPERATION void hash_input(workspace *ws, poly r, poly room) {
    hash_begin(ws, ENGINE_HASH_SHA512);
    hash_absorb_packed(ws, small_digits(room, r), 2, PRIME_P);
}

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    make_keys(&ws, pk, sk);
    return ops_end(&ws);
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    workspace ws;
    ops_begin(&ws);
    const poly r = poly_new(&ws), c = poly_new(&ws), h = poly_new(&ws), room = poly_new(&ws);

    sample_short(&ws, r);
    encrypt(&ws, c, r, pk, h);
    hash_input(&ws, r, room);
    hash_squeeze(&ws, ct, HASH_BYTES);
    hash_squeeze(&ws, ss, HASH_BYTES);
    encode_rounded(&ws, ct + CT_ROUNDED, c);
    return ops_end(&ws);
}

/* This compares the ciphertexts' bytes. The submitted code compares their polynomials, and so also
 * accepts other encodings of the same one. */
int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    const poly r = poly_new(&ws), c = poly_new(&ws), h = poly_new(&ws), room = poly_new(&ws);
    const poly g_inverse = poly_new(&ws);
    const secret key = secret_new(&ws);

    decrypt(&ws, r, ct + CT_ROUNDED, sk, c, room, g_inverse);

    /* Encapsulate r again, and require the same ciphertext. */
    encrypt(&ws, c, r, sk + SK_PUBLIC_KEY, h);
    hash_input(&ws, r, room);
    require_squeezed(&ws, ct, HASH_BYTES);
    hash_squeeze_into(&ws, key, HASH_BYTES);
    require_rounded(&ws, ct + CT_ROUNDED, c);

    secret_output_or_zeros(&ws, ss, key, HASH_BYTES);
    return ops_end_with_verdict(&ws);
}
