/* NewHope-CCA-KEM, Round 2, with the domain separation of 2020. Every hash is SHAKE256. */
#include "pke.h"

/* ct = c || d, where d confirms the message. */
#define CT_CONFIRMATION (CT_V + FIELD_BYTES(RING_N, V_BITS))
/* sk = Encode(s) || pk || SHAKE256(pk) || z */
#define SK_PK SPECTRUM_BYTES
#define SK_HASH (SK_PK + CRYPTO_PUBLICKEYBYTES)
#define SK_Z (SK_HASH + SEED_BYTES)

_Static_assert(CRYPTO_PUBLICKEYBYTES == PK_RHO + SEED_BYTES &&
                   CRYPTO_SECRETKEYBYTES == SK_Z + SEED_BYTES &&
                   CRYPTO_CIPHERTEXTBYTES == CT_CONFIRMATION + SEED_BYTES &&
                   CRYPTO_BYTES == SEED_BYTES,
               "family.py and this layout disagree");

/* The first byte of a hash's input. */
enum { FOR_SEEDS = 0x01, FOR_MESSAGE = 0x04, FOR_KEY = 0x08 };

OPERATION void hash_begin_for(workspace *ws, unsigned purpose) {
    hash_begin(ws, ENGINE_HASH_SHAKE256);
    hash_absorb_number(ws, purpose, 1);
}

/* (key, r) from m and the public key's hash h. The hash's next output is the confirmation. */
OPERATION void derive(workspace *ws, secret key, secret r, secret m, secret h) {
    hash_begin_for(ws, FOR_KEY);
    hash_absorb_message(ws, m);
    hash_absorb_secret(ws, h, SEED_BYTES);
    hash_squeeze_into(ws, key, SEED_BYTES);
    hash_squeeze_into(ws, r, SEED_BYTES);
}

OPERATION void write_shared_secret(workspace *ws, uint8_t *ss, secret key, secret ct_hash) {
    hash_begin_secret(ws, ENGINE_HASH_SHAKE256, key, SEED_BYTES);
    hash_absorb_secret(ws, ct_hash, SEED_BYTES);
    hash_squeeze(ws, ss, SEED_BYTES);
}

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    const variables x = variables_new(&ws);
    const secret sigma = secret_new(&ws);

    const uint8_t *coins = coins_take(&ws, SEED_BYTES);
    hash_begin_for(&ws, FOR_SEEDS);
    hash_absorb(&ws, coins, SEED_BYTES);
    hash_squeeze_into(&ws, x.rho, SEED_BYTES);
    hash_squeeze_into(&ws, sigma, SEED_BYTES);
    ntt_send_roots(&ws);

    compute_share(&ws, x, sigma);
    spectrum_pack(&ws, sk, x.s);
    secret_write_twice(pk + PK_RHO, sk + SK_PK + PK_RHO, x.rho, SEED_BYTES);
    spectrum_pack_twice(&ws, pk, sk + SK_PK, x.u);

    hash_begin(&ws, ENGINE_HASH_SHAKE256);
    hash_absorb_spectrum(&ws, x.u, pk);
    hash_absorb_secret(&ws, x.rho, SEED_BYTES);
    hash_squeeze(&ws, sk + SK_HASH, SEED_BYTES);
    copy_unchanged(sk + SK_Z, coins_take(&ws, SEED_BYTES), SEED_BYTES);
    return ops_end(&ws);
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    workspace ws;
    ops_begin(&ws);
    const variables x = variables_new(&ws);
    const secret m = secret_new(&ws), h = secret_new(&ws);
    const secret key = secret_new(&ws), r = secret_new(&ws);

    const uint8_t *coins = coins_take(&ws, SEED_BYTES);
    hash_begin_for(&ws, FOR_MESSAGE);
    hash_absorb(&ws, coins, SEED_BYTES);
    hash_squeeze_message(&ws, m);

    hash_begin(&ws, ENGINE_HASH_SHAKE256);
    spectrum_unpack_absorbing(&ws, x.b, pk);
    secret_read(x.rho, pk + PK_RHO, SEED_BYTES);
    hash_absorb_secret(&ws, x.rho, SEED_BYTES);
    ntt_send_roots(&ws);
    hash_squeeze_into(&ws, h, SEED_BYTES);

    derive(&ws, key, r, m, h);
    hash_squeeze(&ws, ct + CT_CONFIRMATION, SEED_BYTES);
    encrypt(&ws, x, written_to(ct), m, r);

    hash_begin(&ws, ENGINE_HASH_SHAKE256);
    hash_absorb_spectrum(&ws, x.u, ct);
    hash_absorb(&ws, ct + CT_V, CRYPTO_CIPHERTEXTBYTES - CT_V);
    hash_squeeze_into(&ws, h, SEED_BYTES);
    write_shared_secret(&ws, ss, key, h);
    return ops_end(&ws);
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    const variables x = variables_new(&ws);
    const secret m = secret_new(&ws), ct_hash = secret_new(&ws);
    const secret key = secret_new(&ws), r = secret_new(&ws);

    ntt_send_roots(&ws);
    hash_begin(&ws, ENGINE_HASH_SHAKE256);
    decrypt(&ws, x, m, sk, ct);
    hash_absorb(&ws, ct + CT_CONFIRMATION, SEED_BYTES);
    hash_squeeze_into(&ws, ct_hash, SEED_BYTES);

    const secret h = r;
    spectrum_unpack(&ws, x.b, sk + SK_PK);
    secret_read(x.rho, sk + SK_PK + PK_RHO, SEED_BYTES);
    secret_read(h, sk + SK_HASH, SEED_BYTES);
    derive(&ws, key, r, m, h);
    require_squeezed(&ws, ct + CT_CONFIRMATION, SEED_BYTES);
    encrypt(&ws, x, compared_with(ct), m, r);

    /* z takes the place of the key if the ciphertexts differ. */
    const secret z = r;
    secret_read(z, sk + SK_Z, SEED_BYTES);
    secret_select(&ws, key, z, SEED_BYTES);
    write_shared_secret(&ws, ss, key, ct_hash);
    return ops_end(&ws);
}
