/* NewHope-CPA, in the order of its specification. One source serves every coupling and level. */
#include <string.h>

/* Generated from family.py: NIST's names and sizes, and RING_N, RING_Q and the transform. */
#include "api.h"
#include "ring.h"

#define SEED_BYTES 32
#define ETA 8
#define V_BITS 3
#define CANDIDATE_BOUND (5 * RING_Q)
/* The samplers start a new hash for each block of coefficients. */
#define BLOCK 64

/* The most that one call holds at a time. */
#define OPS_POLYS 2
#define OPS_SPECTRA 4
#define OPS_SECRETS 2
#define OPS_COINS SEED_BYTES
#include "ops/ops.h"

typedef struct {
    poly x, y;
    spectrum s, u, a, spare;
} variables;

OPERATION variables variables_new(workspace *ws) {
    const poly x = poly_new(ws), y = poly_new(ws);
    const spectrum s = spectra_begin(ws, OPS_SPECTRA);
    return (variables){x, y, s, spectrum_at(s, 1), spectrum_at(s, 2), spectrum_at(s, 3)};
}

OPERATION void sample_noise(workspace *ws, poly d, secret seed, unsigned nonce) {
    for (unsigned block = 0; block < RING_N / BLOCK; block++) {
        hash_begin(ws, ENGINE_HASH_SHAKE256);
        hash_absorb_secret(ws, seed, SEED_BYTES);
        hash_absorb_number(ws, block << 8 | nonce, 2);
        hash_sample_noise(ws, d, block * BLOCK, BLOCK, ETA);
    }
}

/* NewHope's transform is the usual one between two bit reversals. */
OPERATION void sample_transformed(workspace *ws, variables v, spectrum d, secret seed,
                                  unsigned nonce) {
    sample_noise(ws, v.x, seed, nonce);
    poly_bit_reverse(v.y, v.x);
    ntt_forward(v.spare, v.y);
    spectrum_bit_reverse(d, v.spare);
}

/* Write u = a s + e, where a comes from the public rho, and s and e from the seed. */
OPERATION void write_share(workspace *ws, variables v, uint8_t *out, const uint8_t *rho,
                           secret seed) {
    sample_transformed(ws, v, v.s, seed, 0);
    sample_transformed(ws, v, v.u, seed, 1);
    public_seed copy;
    seed_read(&copy, rho);
    for (unsigned block = 0; block < RING_N / BLOCK; block++) {
        hash_begin(ws, ENGINE_HASH_SHAKE128);
        hash_absorb_seed(ws, &copy, block, 1);
        hash_sample_spectrum(ws, v.a, block * BLOCK, BLOCK, 16, CANDIDATE_BOUND);
    }
    spectrum_reduce(v.a, CANDIDATE_BOUND);
    spectrum_mul(v.u, v.a, v.s, true);
    spectrum_pack(ws, out, v.u);
}

/* spare = s times the other side's share, ready for an inverse transform. */
OPERATION void multiply_share(workspace *ws, variables v, const uint8_t *share) {
    spectrum_unpack(ws, v.u, share);
    spectrum_mul(v.u, v.u, v.s, false);
    spectrum_bit_reverse(v.spare, v.u);
}

OPERATION void hash_coins(workspace *ws) {
    const uint8_t *coins = coins_take(ws, SEED_BYTES);
    hash_begin(ws, ENGINE_HASH_SHAKE256);
    hash_absorb(ws, coins, SEED_BYTES);
}

OPERATION void write_shared_secret(workspace *ws, uint8_t *ss, secret m) {
    hash_begin(ws, ENGINE_HASH_SHAKE256);
    hash_absorb_message(ws, m);
    hash_squeeze(ws, ss, CRYPTO_BYTES);
}

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    const variables v = variables_new(&ws);
    const secret seed = secret_new(&ws);

    hash_coins(&ws);
    hash_squeeze(&ws, pk + SPECTRUM_BYTES, SEED_BYTES);
    hash_squeeze_into(&ws, seed, SEED_BYTES);
    write_share(&ws, v, pk, pk + SPECTRUM_BYTES, seed);
    spectrum_pack(&ws, sk, v.s);
    return ops_end(&ws);
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    workspace ws;
    ops_begin(&ws);
    const variables v = variables_new(&ws);
    const secret m = secret_new(&ws), seed = secret_new(&ws);

    hash_coins(&ws);
    hash_squeeze_message(&ws, m);
    hash_squeeze_into(&ws, seed, SEED_BYTES);
    write_share(&ws, v, ct, pk + SPECTRUM_BYTES, seed);

    multiply_share(&ws, v, pk);
    sample_noise(&ws, v.x, seed, 2);
    poly_add_message(v.x, m, RING_Q / 2);
    ntt_inverse_plus(v.y, v.spare, v.x);
    poly_start_compress(v.y, V_BITS);
    poly_finish_compress(ct + SPECTRUM_BYTES, v.y, V_BITS);
    write_shared_secret(&ws, ss, m);
    return ops_end(&ws);
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    const variables v = variables_new(&ws);
    const secret m = secret_new(&ws);

    spectrum_unpack(&ws, v.s, sk);
    spectrum_reduce(v.s, 1 << RING_BITS);
    multiply_share(&ws, v, ct);
    poly_decompress(v.x, ct + SPECTRUM_BYTES, V_BITS);
    ntt_inverse_minus(v.y, v.spare, v.x);
    poly_decode_message(m, v.y);
    write_shared_secret(&ws, ss, m);
    return ops_end(&ws);
}
