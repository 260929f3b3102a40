/* Streamlined NTRU Prime, Round 3. A ciphertext is Round(h * r), then a confirmation hash. */
#define SIGNED_SORT false
#include "sntrup.h"

#include "round3.h"

#define SK_REJECTION_KEY SK_CORE_BYTES
#define SK_KEY_HASH (SK_REJECTION_KEY + SMALL_BYTES)
#define CT_CONFIRMATION ROUNDED_BYTES

_Static_assert(CRYPTO_PUBLICKEYBYTES == FULL_BYTES &&
                   CRYPTO_SECRETKEYBYTES == SK_KEY_HASH + HASH_BYTES &&
                   CRYPTO_CIPHERTEXTBYTES == CT_CONFIRMATION + HASH_BYTES,
               "family.py and this layout disagree");

/* The later hashes take r in the form of this one. `room` is overwritten. */
OPERATION void hash_input(workspace *ws, secret input, poly r, poly room) {
    hash_for(ws, FOR_INPUT);
    hash_absorb_packed(ws, small_digits(room, r), 2, PRIME_P);
    hash_squeeze_into(ws, input, HASH_BYTES);
}

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    make_keys(&ws, pk, sk);
    memcpy(sk + SK_REJECTION_KEY, coins_take(&ws, SMALL_BYTES), SMALL_BYTES);
    hash_public_key(&ws, pk);
    hash_squeeze(&ws, sk + SK_KEY_HASH, HASH_BYTES);
    return ops_end(&ws);
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    workspace ws;
    ops_begin(&ws);
    const poly r = poly_new(&ws), c = poly_new(&ws), h = poly_new(&ws), room = poly_new(&ws);
    const secret key_hash = secret_new(&ws), input = secret_new(&ws);

    sample_short(&ws, r);
    encrypt(&ws, c, r, pk, h);

    hash_public_key(&ws, pk);
    hash_squeeze_into(&ws, key_hash, HASH_BYTES);
    hash_input(&ws, input, r, room);
    hash_for(&ws, FOR_CONFIRMATION);
    hash_absorb_secret(&ws, input, HASH_BYTES);
    hash_absorb_secret(&ws, key_hash, HASH_BYTES);
    hash_squeeze(&ws, ct + CT_CONFIRMATION, HASH_BYTES);
    encode_rounded(&ws, ct, c);

    hash_for(&ws, FOR_SESSION);
    hash_absorb_secret(&ws, input, HASH_BYTES);
    finish_session_key(&ws, ss, ct);
    return ops_end(&ws);
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    const poly r = poly_new(&ws), c = poly_new(&ws), h = poly_new(&ws), room = poly_new(&ws);
    const poly g_inverse = poly_new(&ws);
    const secret rejected = secret_new(&ws), input = secret_new(&ws);

    decrypt(&ws, r, ct, sk, c, room, g_inverse);

    /* A rejection uses the rejection key's hash in place of r's. */
    hash_for(&ws, FOR_INPUT);
    hash_absorb(&ws, sk + SK_REJECTION_KEY, SMALL_BYTES);
    hash_squeeze_into(&ws, rejected, HASH_BYTES);

    /* Encapsulate r again, and require the same ciphertext. */
    encrypt(&ws, c, r, sk + SK_PUBLIC_KEY, h);
    hash_input(&ws, input, r, room);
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
