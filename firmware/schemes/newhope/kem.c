/* NewHope-CCA, Round 2, with the domain separation of 2020. */
#include <string.h>

#define CT_CONFIRMATION (CT_V + FIELD_BYTES(RING_N, V_BITS))
/* The secret key goes on from s with the public key, its hash, and the rejection key z. */
#define SK_PK SPECTRUM_BYTES
#define SK_HASH (SK_PK + CRYPTO_PUBLICKEYBYTES)
#define SK_Z (SK_HASH + SEED_BYTES)

#define OPS_SECRETS 4
#define OPS_COINS SEED_BYTES
#include "pke.h"

_Static_assert(CRYPTO_PUBLICKEYBYTES == PK_RHO + SEED_BYTES &&
                   CRYPTO_SECRETKEYBYTES == SK_Z + SEED_BYTES &&
                   CRYPTO_CIPHERTEXTBYTES == CT_CONFIRMATION + SEED_BYTES &&
                   CRYPTO_BYTES == SEED_BYTES,
               "the catalogue's sizes differ");

/* The first byte of a hash's input. */
enum { FOR_SEEDS = 0x01, FOR_MESSAGE = 0x04, FOR_KEY = 0x08 };

OPERATION void hash_begin_for(workspace *ws, unsigned purpose) {
    hash_begin(ws, ENGINE_HASH_SHAKE256);
    hash_absorb_number(ws, purpose, 1);
}

/* The key and the coins r, where r holds the public key's hash at first. The hash's next output is
 * the confirmation. */
OPERATION void derive(workspace *ws, secret key, secret r, secret m) {
    hash_begin_for(ws, FOR_KEY);
    hash_absorb_message(ws, m);
    hash_absorb_secret(ws, r, SEED_BYTES);
    hash_squeeze_into(ws, key, SEED_BYTES);
    hash_squeeze_into(ws, r, SEED_BYTES);
}

OPERATION void write_shared_secret(workspace *ws, uint8_t *ss, secret key, secret ct_hash) {
    hash_begin(ws, ENGINE_HASH_SHAKE256);
    hash_absorb_secret(ws, key, SEED_BYTES);
    hash_absorb_secret(ws, ct_hash, SEED_BYTES);
    hash_squeeze(ws, ss, SEED_BYTES);
}

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    const variables v = variables_new(&ws);
    const secret sigma = secret_new(&ws);

    const uint8_t *coins = coins_take(&ws, SEED_BYTES);
    hash_begin_for(&ws, FOR_SEEDS);
    hash_absorb(&ws, coins, SEED_BYTES);
    hash_squeeze(&ws, pk + PK_RHO, SEED_BYTES);
    hash_squeeze_into(&ws, sigma, SEED_BYTES);

    start_share(&ws, v, pk + PK_RHO, sigma);
    spectrum_pack(&ws, sk, v.s);
    finish_share(v);
    memcpy(sk + SK_PK + PK_RHO, pk + PK_RHO, SEED_BYTES);
    memcpy(sk + SK_Z, coins_take(&ws, SEED_BYTES), SEED_BYTES);
    spectrum_pack(&ws, pk, v.u);
    spectrum_copy_packed(sk + SK_PK, v.u, pk);

    hash_begin(&ws, ENGINE_HASH_SHAKE256);
    hash_absorb_spectrum(&ws, v.u, pk);
    hash_absorb(&ws, pk + PK_RHO, SEED_BYTES);
    hash_squeeze(&ws, sk + SK_HASH, SEED_BYTES);
    return ops_end(&ws);
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    workspace ws;
    ops_begin(&ws);
    const variables v = variables_new(&ws);
    const secret m = secret_new(&ws), key = secret_new(&ws), r = secret_new(&ws);

    const uint8_t *coins = coins_take(&ws, SEED_BYTES);
    hash_begin_for(&ws, FOR_MESSAGE);
    hash_absorb(&ws, coins, SEED_BYTES);
    hash_squeeze_message(&ws, m);

    hash_begin(&ws, ENGINE_HASH_SHAKE256);
    spectrum_unpack_absorbing(&ws, v.b, pk);
    hash_absorb(&ws, pk + PK_RHO, SEED_BYTES);
    hash_squeeze_into(&ws, r, SEED_BYTES);
    derive(&ws, key, r, m);
    hash_squeeze(&ws, ct + CT_CONFIRMATION, SEED_BYTES);

    encrypt(&ws, v, pk + PK_RHO, m, r);
    spectrum_pack(&ws, ct, v.u);
    hash_begin(&ws, ENGINE_HASH_SHAKE256);
    hash_absorb_spectrum(&ws, v.u, ct);
    poly_start_compress(v.w, V_BITS);
    poly_finish_compress(ct + CT_V, v.w, V_BITS);
    hash_absorb(&ws, ct + CT_V, CRYPTO_CIPHERTEXTBYTES - CT_V);
    hash_squeeze_into(&ws, r, SEED_BYTES);
    write_shared_secret(&ws, ss, key, r);
    return ops_end(&ws);
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    const variables v = variables_new(&ws);
    const secret m = secret_new(&ws), key = secret_new(&ws), r = secret_new(&ws);
    const secret ct_hash = secret_new(&ws);

    decrypt(&ws, v, ct, sk);
    hash_begin(&ws, ENGINE_HASH_SHAKE256);
    hash_absorb(&ws, ct, CRYPTO_CIPHERTEXTBYTES);
    hash_squeeze_into(&ws, ct_hash, SEED_BYTES);
    poly_decode_message(m, v.w);
    spectrum_unpack(&ws, v.b, sk + SK_PK);
    secret_read(r, sk + SK_HASH, SEED_BYTES);
    derive(&ws, key, r, m);
    require_squeezed(&ws, ct + CT_CONFIRMATION, SEED_BYTES);

    encrypt(&ws, v, sk + SK_PK + PK_RHO, m, r);
    require_spectrum(&ws, ct, v.u);
    poly_start_compress(v.w, V_BITS);
    require_compressed(&ws, ct + CT_V, v.w, V_BITS);

    const secret z = m;
    secret_read(z, sk + SK_Z, SEED_BYTES);
    secret_select(&ws, key, z, SEED_BYTES);
    write_shared_secret(&ws, ss, key, ct_hash);
    return ops_end(&ws);
}
