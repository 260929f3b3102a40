/* ML-KEM, FIPS 203. The types fix the lengths that section 7 has checked. */
#include "schemes/kem.h"

#define OPS_COINS (2 * SEED_BYTES)
#include "keygen.h"
#include "pke.h"

/* Each function has one end, which keeps three sets small enough for a small board. */
OPERATION int finish(workspace *ws, int status) { return ops_end(ws) ? -1 : status; }

/* The coins are d and z. */
OPERATION int keypair(workspace *ws, uint8_t *pk, uint8_t *sk, const uint8_t *coins) {
    hash_begin(ws, ENGINE_HASH_SHA3_512);
    hash_absorb(ws, coins, SEED_BYTES);
    hash_absorb_number(ws, K, 1);
    generate_keys(ws, pk, sk, coins + SEED_BYTES);
    return ops_end(ws);
}

OPERATION int encapsulate(workspace *ws, uint8_t *ct, uint8_t *ss, const uint8_t *pk,
                          const uint8_t *coins) {
    const variables v = variables_new(ws);
    const secret m = secret_new(ws), key = secret_new(ws), r = secret_new(ws);

    read_public_key(ws, v, pk, HASHED_AND_CHECKED);
    message_read(m, coins);
    hash_absorb(ws, pk + PK_RHO, SEED_BYTES);
    hash_squeeze_into(ws, r, SEED_BYTES);
    hash_begin(ws, ENGINE_HASH_SHA3_512);
    hash_absorb(ws, coins, SEED_BYTES);
    finish_derivation(ws, key, r);
    if (!fields_were_reduced(ws)) {
        return KEM_INVALID_PUBLIC_KEY;
    }
    encrypt(ws, v, written_to(ct), pk, m, r);
    secret_write(ss, key, SEED_BYTES);
    finish_ciphertext(ws, v, written_to(ct));
    return 0;
}

int crypto_kem_keypair_derand(uint8_t *pk, uint8_t *sk, const uint8_t *coins) {
    workspace ws;
    ops_begin(&ws);
    return keypair(&ws, pk, sk, coins);
}

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    return keypair(&ws, pk, sk, coins_take(&ws, 2 * SEED_BYTES));
}

int crypto_kem_enc_derand(uint8_t *ct, uint8_t *ss, const uint8_t *pk, const uint8_t *coins) {
    workspace ws;
    ops_begin(&ws);
    return finish(&ws, encapsulate(&ws, ct, ss, pk, coins));
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    workspace ws;
    ops_begin(&ws);
    return finish(&ws, encapsulate(&ws, ct, ss, pk, coins_take(&ws, SEED_BYTES)));
}

/* For a hash of public data, so the comparison may end early. */
OPERATION bool hash_gives(workspace *ws, const uint8_t *digest) {
    public_seed expected, found;
    seed_read(&expected, digest);
    hash_squeeze(ws, found.bytes, SEED_BYTES);
    for (unsigned i = 0; i < SEED_BYTES / 4; i++) {
        if (found.words[i] != expected.words[i]) {
            return false;
        }
    }
    return true;
}

OPERATION int decapsulate(workspace *ws, uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    const variables v = variables_new(ws);
    const secret key = secret_new(ws), r = secret_new(ws), rejected = secret_new(ws);

    read_public_key(ws, v, sk + SK_PK, HASHED);
    hash_absorb(ws, sk + SK_PK + PK_RHO, SEED_BYTES);
    if (!hash_gives(ws, sk + SK_HASH)) {
        return KEM_INVALID_SECRET_KEY;
    }
    secret_read(r, sk + SK_HASH, SEED_BYTES);
    hash_begin(ws, ENGINE_HASH_SHAKE256);
    hash_absorb(ws, sk + SK_Z, SEED_BYTES);
    const secret m = decrypt(ws, v, rejected, ct, sk);
    derive(ws, key, r, m);
    encrypt(ws, v, compared_with(ct), sk + SK_PK, m, r);
    finish_ciphertext(ws, v, compared_with(ct));
    secret_output(ws, ss, key, rejected, SEED_BYTES);
    return 0;
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    return finish(&ws, decapsulate(&ws, ss, ct, sk));
}
