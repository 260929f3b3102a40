/* NewHope-CCA, Round 2, with the domain separation of 2020.
 *
 * Operations start in the order written, and long ones run on while later ones start.
 */
#include <string.h>

#include "api.h"
#include "ring.h"

#define SEED_BYTES 32
#define ETA 8
#define V_BITS 3
/* The samplers start a new hash for each block of coefficients. */
#define BLOCK 64

#define PK_RHO SPECTRUM_BYTES
#define CT_V SPECTRUM_BYTES
#define CT_CONFIRMATION (CT_V + FIELD_BYTES(RING_N, V_BITS))
/* The secret key goes on from s with the public key, its hash, and the rejection key z. */
#define SK_PK SPECTRUM_BYTES
#define SK_HASH (SK_PK + CRYPTO_PUBLICKEYBYTES)
#define SK_Z (SK_HASH + SEED_BYTES)

#define OPS_POLYS 2
#define OPS_SPECTRA 4
#define OPS_SECRETS 4
#define OPS_COINS SEED_BYTES
#include "ops/ops.h"

_Static_assert(CRYPTO_PUBLICKEYBYTES == PK_RHO + SEED_BYTES &&
                   CRYPTO_SECRETKEYBYTES == SK_Z + SEED_BYTES &&
                   CRYPTO_CIPHERTEXTBYTES == CT_CONFIRMATION + SEED_BYTES &&
                   CRYPTO_BYTES == SEED_BYTES,
               "the catalogue's sizes differ");

/* The first byte of a hash's input. */
enum { FOR_SEEDS = 0x01, FOR_MESSAGE = 0x04, FOR_KEY = 0x08 };

/* What every operation works in. In encryption, s holds t. */
typedef struct {
    poly noise, w;
    spectrum a, b, s, u;
} variables;

OPERATION variables variables_new(workspace *ws) {
    const poly noise = poly_new(ws), w = poly_new(ws);
    const spectrum a = spectra_new(ws, OPS_SPECTRA);
    return (variables){noise, w, a, spectrum_at(a, 1), spectrum_at(a, 2), spectrum_at(a, 3)};
}

OPERATION void hash_begin_for(workspace *ws, unsigned purpose) {
    hash_begin(ws, ENGINE_HASH_SHAKE256);
    hash_absorb_number(ws, purpose, 1);
}

OPERATION void sample_noise(workspace *ws, poly d, secret seed, unsigned nonce) {
    for (unsigned block = 0; block < RING_N / BLOCK; block++) {
        hash_begin(ws, ENGINE_HASH_SHAKE256);
        hash_absorb_secret(ws, seed, SEED_BYTES);
        hash_absorb_number(ws, block << 8 | nonce, 2);
        hash_sample_noise(ws, d, block * BLOCK, BLOCK, ETA);
    }
}

OPERATION void sample_a(workspace *ws, spectrum d, const uint8_t *rho) {
    for (unsigned block = 0; block < RING_N / BLOCK; block++) {
        hash_begin(ws, ENGINE_HASH_SHAKE128);
        hash_absorb(ws, rho, SEED_BYTES);
        hash_absorb_number(ws, block, 1);
        hash_sample_spectrum(ws, d, block * BLOCK, BLOCK, 16, 5 * RING_Q);
    }
}

/* u = a s + e, with s and e from the seed. It is the public key, or a ciphertext's first part. */
OPERATION void make_share(workspace *ws, variables v, const uint8_t *rho, secret seed) {
    sample_noise(ws, v.w, seed, 0);
    ntt_forward(ws, v.s, v.w);
    sample_noise(ws, v.noise, seed, 1);
    ntt_forward(ws, v.u, v.noise);
    sample_a(ws, v.a, rho);
    spectrum_mul(v.u, v.a, v.s, true);
}

/* Leave the ciphertext in u and w, for the public key's b and rho. */
OPERATION void encrypt(workspace *ws, variables v, const uint8_t *rho, secret m, secret r) {
    make_share(ws, v, rho, r);
    spectrum_mul(v.a, v.b, v.s, false);
    ntt_inverse(ws, v.w, v.a);
    sample_noise(ws, v.noise, r, 2);
    poly_add_message(v.noise, m, RING_Q / 2);
    poly_add(v.w, v.w, v.noise);
}

OPERATION void decrypt(workspace *ws, variables v, secret m, const uint8_t *ct, const uint8_t *sk) {
    spectrum_unpack(ws, v.s, sk);
    spectrum_unpack(ws, v.u, ct);
    spectrum_mul(v.a, v.u, v.s, false);
    ntt_inverse(ws, v.w, v.a);
    poly_decompress(v.noise, ct + CT_V, V_BITS);
    poly_subtract(v.w, v.w, v.noise);
    poly_decode_message(m, v.w);
}

/* The key and the coins r, where r holds the public key's hash at first. The hash's next output is
 * the confirmation. */
OPERATION void derive(workspace *ws, secret key, secret r, secret m) {
    hash_begin_for(ws, FOR_KEY);
    hash_absorb_secret(ws, m, SEED_BYTES);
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

    make_share(&ws, v, pk + PK_RHO, sigma);
    spectrum_pack(&ws, sk, v.s);
    spectrum_pack(&ws, pk, v.u);

    hash_begin(&ws, ENGINE_HASH_SHAKE256);
    hash_absorb_spectrum(&ws, v.u, pk);
    memcpy(sk + SK_PK, pk, CRYPTO_PUBLICKEYBYTES);
    hash_absorb(&ws, pk + PK_RHO, SEED_BYTES);
    hash_squeeze(&ws, sk + SK_HASH, SEED_BYTES);
    memcpy(sk + SK_Z, coins_take(&ws, SEED_BYTES), SEED_BYTES);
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
    hash_squeeze_into(&ws, m, SEED_BYTES);

    hash_begin(&ws, ENGINE_HASH_SHAKE256);
    spectrum_unpack_absorbing(&ws, v.b, pk, false);
    hash_absorb(&ws, pk + PK_RHO, SEED_BYTES);
    hash_squeeze_into(&ws, r, SEED_BYTES);
    derive(&ws, key, r, m);
    hash_squeeze(&ws, ct + CT_CONFIRMATION, SEED_BYTES);

    encrypt(&ws, v, pk + PK_RHO, m, r);
    spectrum_pack(&ws, ct, v.u);
    hash_begin(&ws, ENGINE_HASH_SHAKE256);
    hash_absorb_spectrum(&ws, v.u, ct);
    poly_compress(ct + CT_V, v.w, V_BITS);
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

    decrypt(&ws, v, m, ct, sk);
    hash_begin(&ws, ENGINE_HASH_SHAKE256);
    hash_absorb(&ws, ct, CRYPTO_CIPHERTEXTBYTES);
    hash_squeeze_into(&ws, ct_hash, SEED_BYTES);
    secret_read(r, sk + SK_HASH, SEED_BYTES);
    derive(&ws, key, r, m);
    require_squeezed(&ws, ct + CT_CONFIRMATION, SEED_BYTES);

    spectrum_unpack(&ws, v.b, sk + SK_PK);
    encrypt(&ws, v, sk + SK_PK + PK_RHO, m, r);
    require_spectrum(&ws, ct, v.u);
    require_compressed(&ws, ct + CT_V, v.w, V_BITS);

    const secret z = m;
    secret_read(z, sk + SK_Z, SEED_BYTES);
    secret_select(&ws, key, z, SEED_BYTES);
    write_shared_secret(&ws, ss, key, ct_hash);
    return ops_end(&ws);
}
