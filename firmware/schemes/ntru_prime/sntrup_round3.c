/* Streamlined NTRU Prime, Round 3. A ciphertext is Round(h * r), then a confirmation hash. */
#include "sntrup.h"

#include "round3.h"

#define SIGNED_SORT false
#define SK_REJECTION_KEY SK_CORE_BYTES
#define SK_KEY_HASH (SK_REJECTION_KEY + SMALL_BYTES)
#define CT_CONFIRMATION ROUNDED_BYTES

_Static_assert(CRYPTO_PUBLICKEYBYTES == FULL_BYTES &&
                   CRYPTO_SECRETKEYBYTES == SK_KEY_HASH + HASH_BYTES &&
                   CRYPTO_CIPHERTEXTBYTES == CT_CONFIRMATION + HASH_BYTES,
               "the catalogue's sizes differ");

OPERATION secret hash_input(workspace *ws, poly digits) {
    hash_for(ws, FOR_INPUT);
    hash_absorb_packed(ws, digits, 2, PRIME_P);
    return hash_squeeze_secret(ws, HASH_BYTES);
}

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    make_keys(&ws, pk, sk, SIGNED_SORT);
    memcpy(sk + SK_REJECTION_KEY, coins_take(&ws, SMALL_BYTES), SMALL_BYTES);
    hash_public_key(&ws, pk);
    hash_squeeze(&ws, sk + SK_KEY_HASH, HASH_BYTES);
    return ops_end(&ws);
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    workspace ws;
    ops_begin(&ws);
    const poly r = poly_new(&ws), c = poly_new(&ws), room = poly_new(&ws), h = poly_new(&ws);
    start_encryption(&ws, r, h, c, pk, SIGNED_SORT);

    const poly digits = small_digits(room, r);
    hash_public_key(&ws, pk);
    const secret key_hash = hash_squeeze_secret(&ws, HASH_BYTES);
    const secret input = hash_input(&ws, digits);
    hash_for(&ws, FOR_CONFIRMATION);
    hash_absorb_secret(&ws, input, HASH_BYTES);
    hash_absorb_secret(&ws, key_hash, HASH_BYTES);
    hash_squeeze(&ws, ct + CT_CONFIRMATION, HASH_BYTES);

    hash_for(&ws, FOR_SESSION);
    hash_absorb_secret(&ws, input, HASH_BYTES);
    encode_rounded(&ws, ct, c);
    finish_session_key(&ws, ss, ct);
    return ops_end(&ws);
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    const poly r = poly_new(&ws), c = poly_new(&ws);
    const poly room = decrypt_and_reencrypt(&ws, r, c, ct, sk);

    hash_for(&ws, FOR_INPUT);
    hash_absorb(&ws, sk + SK_REJECTION_KEY, SMALL_BYTES);
    const secret rejected = hash_squeeze_secret(&ws, HASH_BYTES);
    const secret input = hash_input(&ws, small_digits(room, r));
    hash_for(&ws, FOR_CONFIRMATION);
    hash_absorb_secret(&ws, input, HASH_BYTES);
    hash_absorb(&ws, sk + SK_KEY_HASH, HASH_BYTES);
    require_squeezed(&ws, ct + CT_CONFIRMATION, HASH_BYTES);
    require_rounded(&ws, ct, c);

    secret_select(&ws, input, rejected, HASH_BYTES);
    hash_for_verdict(&ws);
    hash_absorb_secret(&ws, input, HASH_BYTES);
    finish_session_key(&ws, ss, ct);
    return ops_end(&ws);
}
