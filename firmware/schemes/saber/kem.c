/* Saber, Rounds 2 and 3. H is SHA3-256, and G is SHA3-512. */
#include "schemes/saber/pke.h"

/* (key, r) = G(m, H(pk)), where r holds H(pk) at first. */
OPERATION void derive(workspace *ws, secret key, secret r, poly m) {
    hash_begin(ws, ENGINE_HASH_SHA3_512);
    hash_absorb_packed(ws, m, 1, RING_N);
    hash_absorb_secret(ws, r, SEED_BYTES);
    hash_squeeze_into(ws, key, SEED_BYTES);
    hash_squeeze_into(ws, r, SEED_BYTES);
}

OPERATION void write_shared_secret(workspace *ws, uint8_t *ss, secret key, secret ct_hash) {
    hash_begin(ws, ENGINE_HASH_SHA3_256);
    hash_absorb_secret(ws, key, SEED_BYTES);
    hash_absorb_secret(ws, ct_hash, SEED_BYTES);
    hash_squeeze(ws, ss, SEED_BYTES);
}

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    generate_keys(&ws, pk, sk);
    return ops_end(&ws);
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    workspace ws;
    ops_begin(&ws);
    const vectors x = vectors_new(&ws);
    const poly v = poly_new(&ws), m = poly_new(&ws);
    const secret key = secret_new(&ws), r = secret_new(&ws);
    const ciphertext written = {.out = ct};

    const uint8_t *coins = coins_take(&ws, SEED_BYTES);
    hash_begin(&ws, ENGINE_HASH_SHA3_256);
    hash_absorb(&ws, coins, SEED_BYTES);
    hash_unpack(&ws, m, 1, RING_N);
    hash_begin(&ws, ENGINE_HASH_SHA3_256);
    read_first_key_part(&ws, x, pk);
    hash_absorb_fields(&ws, factor(x, 0), P_BITS, pk);
    hash_absorb(&ws, pk + P_BYTES, CRYPTO_PUBLICKEYBYTES - P_BYTES);
    hash_squeeze_into(&ws, r, SEED_BYTES);
    derive(&ws, key, r, m);

    encrypt(&ws, x, v, written, pk, r);
    finish_ciphertext(&ws, v, written, m);
    hash_absorb_fields(&ws, v, T_BITS, ct + CT_C);
    hash_squeeze_into(&ws, r, SEED_BYTES);
    write_shared_secret(&ws, ss, key, r);
    return ops_end(&ws);
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    const vectors x = vectors_new(&ws);
    const poly v = poly_new(&ws), m = poly_new(&ws);
    const secret key = secret_new(&ws), r = secret_new(&ws), ct_hash = secret_new(&ws);
    const ciphertext compared = {.compared = true, .expected = ct};

    hash_begin(&ws, ENGINE_HASH_SHA3_256);
    decrypt(&ws, x, m, v, ct, sk);
    hash_squeeze_into(&ws, ct_hash, SEED_BYTES);
    secret_read(r, sk + SK_HASH, SEED_BYTES);
    read_first_key_part(&ws, x, sk + SK_PK);
    finish_message(&ws, m, v);
    derive(&ws, key, r, m);

    encrypt(&ws, x, v, compared, sk + SK_PK, r);
    const secret z = r;
    secret_read(z, sk + SK_Z, SEED_BYTES);
    finish_ciphertext(&ws, v, compared, m);
    secret_select(&ws, key, z, SEED_BYTES);
    write_shared_secret(&ws, ss, key, ct_hash);
    return ops_end(&ws);
}
