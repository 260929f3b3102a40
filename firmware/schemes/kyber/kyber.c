/* Kyber.CCAKEM of Rounds 1 and 2. Its Kyber.CPAPKE is the K-PKE of ML-KEM with other parameters.
 * Only the public key of Round 1 has another form. */
#include "api.h"
#include "ring.h"

#include "compressed_key.h"

#define HAS_COMPRESSED_KEY (KYBER_ROUND == 1)
#define HASH_KDF (KYBER_ROUND == 1 ? HASH_H : ENGINE_HASH_SHAKE256)

OPERATION void read_public_key(workspace *ws, variables x, const uint8_t *pk, key_reading reading) {
    if (HAS_COMPRESSED_KEY) {
        decode_compressed_key(ws, x, pk, reading);
    } else {
        decode_key(ws, x.ek, pk, reading);
    }
}

/* (K, r) = G(m || h). */
OPERATION void derive(workspace *ws, variables x, secret h) {
    hash_begin(ws, HASH_G);
    hash_absorb_message(ws, x.m);
    hash_absorb_secret(ws, h, SEED_BYTES);
    squeeze_halves(ws, x.shared_key, x.r);
}

/* ss = KDF(K || H(ct)). */
OPERATION void write_shared_secret(workspace *ws, uint8_t *ss, variables x) {
    hash_begin_secret(ws, HASH_KDF, x.shared_key, SEED_BYTES);
    hash_absorb_secret(ws, x.c_hash, SEED_BYTES);
    hash_squeeze(ws, ss, SEED_BYTES);
}

/* Begin a hash of the next random bytes. */
OPERATION void hash_coins(workspace *ws, unsigned function) {
    const uint8_t *coins = coins_take(ws, SEED_BYTES);
    hash_begin(ws, function);
    hash_absorb(ws, coins, SEED_BYTES);
}

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    if (HAS_COMPRESSED_KEY) {
        const variables x = variables_new(&ws);
        hash_coins(&ws, HASH_G);
        generate_compressed_key(&ws, x, pk, sk);
        hash_begin(&ws, HASH_H);
        hash_absorb(&ws, pk, CRYPTO_PUBLICKEYBYTES);
    } else {
        const keygen_variables x = keygen_variables_new(&ws);
        hash_coins(&ws, HASH_G);
        k_pke_keygen(&ws, x, pk, sk);
        hash_begin(&ws, HASH_H);
        absorb_generated_key(&ws, x.ek, pk);
    }
    hash_squeeze(&ws, sk + DK_HASH, SEED_BYTES);
    copy_unchanged(sk + DK_Z, coins_take(&ws, SEED_BYTES), SEED_BYTES);
    return ops_end(&ws);
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    workspace ws;
    ops_begin(&ws);
    const variables x = variables_new(&ws);
    const secret h = x.r;

    /* m = H(coins). */
    hash_coins(&ws, HASH_H);
    hash_squeeze_message(&ws, x.m);
    ntt_send_roots(&ws);

    hash_begin(&ws, HASH_H);
    read_public_key(&ws, x, pk, ABSORBED);
    hash_squeeze_into(&ws, h, SEED_BYTES);
    derive(&ws, x, h);
    k_pke_encrypt(&ws, x, written_to(ct));

    hash_begin(&ws, HASH_H);
    hash_absorb(&ws, ct, CRYPTO_CIPHERTEXTBYTES);
    hash_squeeze_into(&ws, x.c_hash, SEED_BYTES);
    write_shared_secret(&ws, ss, x);
    return ops_end(&ws);
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    const variables x = variables_new(&ws);
    const secret h = x.r, z = x.r;

    ntt_send_roots(&ws);
    hash_begin(&ws, HASH_H);
    k_pke_decrypt(&ws, x, sk, ct);
    hash_squeeze_into(&ws, x.c_hash, SEED_BYTES);

    read_public_key(&ws, x, sk + DK_EK, DECODED);
    secret_read(h, sk + DK_HASH, SEED_BYTES);
    derive(&ws, x, h);
    k_pke_encrypt(&ws, x, compared_with(ct));

    /* z takes the place of K if the ciphertexts differ. */
    secret_read(z, sk + DK_Z, SEED_BYTES);
    secret_select(&ws, x.shared_key, z, SEED_BYTES);
    write_shared_secret(&ws, ss, x);
    return ops_end(&ws);
}
