/* NTRU LPRime, Round 1. A ciphertext is a confirmation hash, then its core. */
#include "ntrulpr.h"

#define CT_CORE HASH_BYTES

_Static_assert(CRYPTO_SECRETKEYBYTES == SK_CORE_BYTES &&
                   CRYPTO_CIPHERTEXTBYTES == CT_CORE + ROUNDED_BYTES + TOP_BYTES,
               "family.py and this layout disagree");

/* Half of SHA-512(r) seeds b. The hash of the other half is left running: it gives the
 * confirmation and then the session key. */
OPERATION void encrypt_input(workspace *ws, encryption e, const uint8_t *pk, secret other_half) {
    hash_begin(ws, ENGINE_HASH_SHA512);
    absorb_input(ws, e.r);
    hash_squeeze_into(ws, e.seed, SEED_BYTES);
    hash_squeeze_into(ws, other_half, HASH_BYTES);
    encrypt(ws, e, pk);
    hash_begin_secret(ws, ENGINE_HASH_SHA512, other_half, HASH_BYTES);
}

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    const poly a = poly_new(&ws), G = poly_new(&ws), A = poly_new(&ws), room = poly_new(&ws);

    memcpy(pk, coins_take(&ws, SEED_BYTES), SEED_BYTES);
    expand(&ws, coins_take(&ws, SEED_BYTES));
    hash_sample_short(&ws, a, PRIME_W, SIGNED_SORT);
    make_keys(&ws, pk, sk, a, G, A, room);
    return ops_end(&ws);
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    workspace ws;
    ops_begin(&ws);
    const encryption e = encryption_new(&ws);
    const secret other_half = secret_new(&ws);

    unpack_input(e.r, coins_take(&ws, INPUT_BYTES));
    encrypt_input(&ws, e, pk, other_half);
    hash_squeeze(&ws, ct, HASH_BYTES);
    hash_squeeze(&ws, ss, HASH_BYTES);
    encode_core(&ws, ct + CT_CORE, e);
    return ops_end(&ws);
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    const encryption e = encryption_new(&ws);
    const secret other_half = secret_new(&ws), key = secret_new(&ws);

    decrypt(&ws, e, ct + CT_CORE, sk);

    /* Encapsulate r again, and require the same ciphertext. */
    encrypt_input(&ws, e, sk + SK_PUBLIC_KEY, other_half);
    require_squeezed(&ws, ct, HASH_BYTES);
    hash_squeeze_into(&ws, key, HASH_BYTES);
    require_core(&ws, ct + CT_CORE, e);

    secret_output_or_zeros(&ws, ss, key, HASH_BYTES);
    return ops_end_with_verdict(&ws);
}
