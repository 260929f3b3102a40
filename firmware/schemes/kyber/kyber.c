/* Kyber, Rounds 1 and 2. */
#define OPS_COINS SEED_BYTES
#include "keygen.h"
#include "pke.h"

OPERATION void write_shared_secret(workspace *ws, uint8_t *ss, secret key, secret ct_hash) {
    hash_begin(ws, KYBER_ROUND == 1 ? ENGINE_HASH_SHA3_256 : ENGINE_HASH_SHAKE256);
    hash_absorb_secret(ws, key, SEED_BYTES);
    hash_absorb_secret(ws, ct_hash, SEED_BYTES);
    hash_squeeze(ws, ss, SEED_BYTES);
}

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    const uint8_t *d = coins_take(&ws, SEED_BYTES);
    hash_begin(&ws, ENGINE_HASH_SHA3_512);
    hash_absorb(&ws, d, SEED_BYTES);
    generate_keys(&ws, pk, sk, coins_take(&ws, SEED_BYTES));
    return ops_end(&ws);
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    workspace ws;
    ops_begin(&ws);
    const variables v = variables_new(&ws);
    const secret m = secret_new(&ws), key = secret_new(&ws), r = secret_new(&ws);

    const uint8_t *coins = coins_take(&ws, SEED_BYTES);
    hash_begin(&ws, ENGINE_HASH_SHA3_256);
    hash_absorb(&ws, coins, SEED_BYTES);
    hash_squeeze_message(&ws, m);
    read_public_key(&ws, v, pk, HASHED);
    hash_absorb(&ws, pk + PK_RHO, SEED_BYTES);
    hash_squeeze_into(&ws, r, SEED_BYTES);
    derive(&ws, key, r, m);
    encrypt(&ws, v, written_to(ct), pk, m, r);
    hash_begin(&ws, ENGINE_HASH_SHA3_256);
    hash_absorb(&ws, ct, CT_LAST_U);
    finish_ciphertext(&ws, v, written_to(ct));
    hash_absorb(&ws, ct + CT_LAST_U, CRYPTO_CIPHERTEXTBYTES - CT_LAST_U);
    hash_squeeze_into(&ws, r, SEED_BYTES);
    write_shared_secret(&ws, ss, key, r);
    return ops_end(&ws);
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    const variables v = variables_new(&ws);
    const secret ct_hash = secret_new(&ws), key = secret_new(&ws), r = secret_new(&ws);

    read_public_key(&ws, v, sk + SK_PK, UNHASHED);
    secret_read(r, sk + SK_HASH, SEED_BYTES);
    hash_begin(&ws, ENGINE_HASH_SHA3_256);
    const secret m = decrypt(&ws, v, ct_hash, ct, sk);
    derive(&ws, key, r, m);
    encrypt(&ws, v, compared_with(ct), sk + SK_PK, m, r);

    const secret z = r;
    secret_read(z, sk + SK_Z, SEED_BYTES);
    finish_ciphertext(&ws, v, compared_with(ct));
    secret_select(&ws, key, z, SEED_BYTES);
    write_shared_secret(&ws, ss, key, ct_hash);
    return ops_end(&ws);
}
