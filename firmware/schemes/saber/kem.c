/* Saber.KEM, Rounds 2 and 3. H is SHA3-256, and G is SHA3-512. */
#include "pke.h"

/* Begin a hash of the next random bytes. */
OPERATION void hash_coins(workspace *ws, unsigned function) {
    const uint8_t *coins = coins_take(ws, SEED_BYTES);
    hash_begin(ws, function);
    hash_absorb(ws, coins, SEED_BYTES);
}

/* (key, r) = G(m || h). */
OPERATION void derive(workspace *ws, secret key, secret r, poly m, secret h) {
    hash_begin(ws, ENGINE_HASH_SHA3_512);
    hash_absorb_packed(ws, m, 1, RING_N);
    hash_absorb_secret(ws, h, SEED_BYTES);
    hash_squeeze_into(ws, key, SEED_BYTES);
    hash_squeeze_into(ws, r, SEED_BYTES);
}

/* ss = H(key || H(ct)). */
OPERATION void write_shared_secret(workspace *ws, uint8_t *ss, secret key, secret ct_hash) {
    hash_begin_secret(ws, ENGINE_HASH_SHA3_256, key, SEED_BYTES);
    hash_absorb_secret(ws, ct_hash, SEED_BYTES);
    hash_squeeze(ws, ss, SEED_BYTES);
}

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    const vectors x = vectors_new(&ws);
    const secret rho = secret_new(&ws);

    hash_coins(&ws, ENGINE_HASH_SHAKE128);
    hash_squeeze_into(&ws, rho, SEED_BYTES);
    hash_coins(&ws, ENGINE_HASH_SHAKE128);
    generate_keys(&ws, x, pk, sk, rho);
    hash_squeeze(&ws, sk + SK_HASH, SEED_BYTES);
    copy_unchanged(sk + SK_Z, coins_take(&ws, SEED_BYTES), SEED_BYTES);
    return ops_end(&ws);
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    workspace ws;
    ops_begin(&ws);
    const vectors x = vectors_new(&ws);
    const poly v = poly_new(&ws), m = poly_new(&ws);
    const secret h = secret_new(&ws), key = secret_new(&ws), r = secret_new(&ws);

    hash_coins(&ws, ENGINE_HASH_SHA3_256);
    hash_unpack(&ws, m, 1, RING_N);

    hash_begin(&ws, ENGINE_HASH_SHA3_256);
    read_vector(&ws, x, pk, true);
    hash_absorb(&ws, pk + PK_RHO, SEED_BYTES);
    hash_squeeze_into(&ws, h, SEED_BYTES);

    derive(&ws, key, r, m, h);
    encrypt(&ws, x, v, written_to(ct), pk + PK_RHO, m, r);
    hash_squeeze_into(&ws, h, SEED_BYTES);
    write_shared_secret(&ws, ss, key, h);
    return ops_end(&ws);
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    const vectors x = vectors_new(&ws);
    const poly v = poly_new(&ws), m = poly_new(&ws);
    const secret ct_hash = secret_new(&ws), key = secret_new(&ws), r = secret_new(&ws);

    hash_begin(&ws, ENGINE_HASH_SHA3_256);
    decrypt(&ws, x, m, v, sk, ct);
    hash_squeeze_into(&ws, ct_hash, SEED_BYTES);

    const secret h = r;
    secret_read(h, sk + SK_HASH, SEED_BYTES);
    read_vector(&ws, x, sk + SK_PK, false);
    derive(&ws, key, r, m, h);
    encrypt(&ws, x, v, compared_with(ct), sk + SK_PK + PK_RHO, m, r);

    /* z takes the place of the key if the ciphertexts differ. */
    const secret z = r;
    secret_read(z, sk + SK_Z, SEED_BYTES);
    secret_select(&ws, key, z, SEED_BYTES);
    write_shared_secret(&ws, ss, key, ct_hash);
    return ops_end(&ws);
}
