/* NTRU LPRime, Round 3. A ciphertext is its core, then a confirmation hash. */
#include "ntrulpr.h"

#include "round3.h"

#define SK_REJECTION_KEY SK_CORE_BYTES
#define SK_KEY_HASH (SK_REJECTION_KEY + INPUT_BYTES)
#define CT_CONFIRMATION (ROUNDED_BYTES + TOP_BYTES)

_Static_assert(CRYPTO_SECRETKEYBYTES == SK_KEY_HASH + HASH_BYTES &&
                   CRYPTO_CIPHERTEXTBYTES == CT_CONFIRMATION + HASH_BYTES,
               "family.py and this layout disagree");

/* b is derived from the hash of r. */
OPERATION void encrypt_input(workspace *ws, encryption e, const uint8_t *pk) {
    hash_for(ws, FOR_SHORT);
    absorb_input(ws, e.r);
    hash_squeeze_into(ws, e.seed, SEED_BYTES);
    encrypt(ws, e, pk);
}

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    const poly a = poly_new(&ws), G = poly_new(&ws), A = poly_new(&ws), room = poly_new(&ws);

    memcpy(pk, coins_take(&ws, SEED_BYTES), SEED_BYTES);
    poly_sample_short(&ws, a, coins_take(&ws, WORD_BYTES), PRIME_W, SIGNED_SORT);
    memcpy(sk + SK_REJECTION_KEY, coins_take(&ws, INPUT_BYTES), INPUT_BYTES);
    make_keys(&ws, pk, sk, a, G, A, room);
    hash_public_key(&ws, pk);
    hash_squeeze(&ws, sk + SK_KEY_HASH, HASH_BYTES);
    return ops_end(&ws);
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    workspace ws;
    ops_begin(&ws);
    const encryption e = encryption_new(&ws);
    const secret key_hash = secret_new(&ws);

    unpack_input(e.r, coins_take(&ws, INPUT_BYTES));
    encrypt_input(&ws, e, pk);

    hash_public_key(&ws, pk);
    hash_squeeze_into(&ws, key_hash, HASH_BYTES);
    hash_for(&ws, FOR_CONFIRMATION);
    absorb_input(&ws, e.r);
    hash_absorb_secret(&ws, key_hash, HASH_BYTES);
    hash_squeeze(&ws, ct + CT_CONFIRMATION, HASH_BYTES);
    encode_core(&ws, ct, e);

    hash_for(&ws, FOR_SESSION);
    absorb_input(&ws, e.r);
    finish_session_key(&ws, ss, ct);
    return ops_end(&ws);
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    const encryption e = encryption_new(&ws);

    decrypt(&ws, e, ct, sk);

    /* Encapsulate r again, and require the same ciphertext. */
    encrypt_input(&ws, e, sk + SK_PUBLIC_KEY);
    hash_for(&ws, FOR_CONFIRMATION);
    absorb_input(&ws, e.r);
    hash_absorb(&ws, sk + SK_KEY_HASH, HASH_BYTES);
    require_squeezed(&ws, ct + CT_CONFIRMATION, HASH_BYTES);
    require_core(&ws, ct, e);

    /* A rejection uses the rejection key in place of r. */
    const poly rejected = e.G;
    unpack_input(rejected, sk + SK_REJECTION_KEY);
    poly_select(&ws, e.r, rejected, INPUT_BITS);
    hash_for_verdict(&ws);
    absorb_input(&ws, e.r);
    finish_session_key(&ws, ss, ct);
    return ops_end(&ws);
}
