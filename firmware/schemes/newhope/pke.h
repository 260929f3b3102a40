/* The public-key encryption under NewHope-CCA.
 *
 * With R for bit reversal, its forward transform is R, the usual transform and R again, and its
 * inverse is R and the usual inverse. Operations start in the order written, and long ones run on
 * while later ones start, so those steps are spread among the samplers.
 */
#pragma once

#include <string.h>

#include "api.h"
#include "ring.h"

#define SEED_BYTES 32
#define ETA 8
#define V_BITS 3
#define CANDIDATE_BOUND (5 * RING_Q)
/* The samplers start a new hash for each block of coefficients. */
#define BLOCK 64

#define PK_RHO SPECTRUM_BYTES
#define CT_V SPECTRUM_BYTES

#define OPS_POLYS 3
#define OPS_SPECTRA 5
#include "ops/ops.h"

/* What every operation works in. In encryption, s holds t. */
typedef struct {
    poly noise, reversed, w;
    spectrum a, b, s, u, e;
} variables;

OPERATION variables variables_new(workspace *ws) {
    const poly noise = poly_new(ws), reversed = poly_new(ws), w = poly_new(ws);
    const spectrum a = spectra_begin(ws, OPS_SPECTRA), b = spectrum_at(a, 1), s = spectrum_at(a, 2);
    return (variables){noise, reversed, w, a, b, s, spectrum_at(a, 3), spectrum_at(a, 4)};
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
    public_seed seed;
    seed_read(&seed, rho);
    for (unsigned block = 0; block < RING_N / BLOCK; block++) {
        hash_begin(ws, ENGINE_HASH_SHAKE128);
        hash_absorb_seed(ws, &seed, block, 1);
        hash_sample_spectrum(ws, d, block * BLOCK, BLOCK, 16, CANDIDATE_BOUND);
    }
}

/* u = a s + e, with s and e from the seed, is the public key or a ciphertext's first part. Between
 * these two calls s is ready, and there is time for other work. */
OPERATION void start_share(workspace *ws, variables v, const uint8_t *rho, secret seed) {
    sample_noise(ws, v.w, seed, 0);
    poly_bit_reverse(v.reversed, v.w);
    sample_noise(ws, v.noise, seed, 1);
    ntt_forward(v.u, v.reversed);
    poly_bit_reverse(v.w, v.noise);
    sample_a(ws, v.a, rho);
    ntt_forward(v.e, v.w);
    spectrum_bit_reverse(v.s, v.u);
}

OPERATION void finish_share(variables v) {
    spectrum_bit_reverse(v.u, v.e);
    spectrum_reduce(v.a, CANDIDATE_BOUND);
    spectrum_mul(v.u, v.a, v.s, true);
}

/* Leave the ciphertext in u and w, for the public key's b and rho. */
OPERATION void encrypt(workspace *ws, variables v, const uint8_t *rho, secret m, secret r) {
    start_share(ws, v, rho, r);
    sample_noise(ws, v.noise, r, 2);
    spectrum_mul(v.b, v.b, v.s, false);
    finish_share(v);
    spectrum_bit_reverse(v.e, v.b);
    poly_add_message(v.noise, m, RING_Q / 2);
    ntt_inverse_plus(v.w, v.e, v.noise);
}

/* Leave w for poly_decode_message. */
OPERATION void decrypt(workspace *ws, variables v, const uint8_t *ct, const uint8_t *sk) {
    spectrum_unpack(ws, v.s, sk);
    spectrum_reduce(v.s, 1 << RING_BITS);
    spectrum_unpack(ws, v.u, ct);
    spectrum_mul(v.u, v.u, v.s, false);
    spectrum_bit_reverse(v.e, v.u);
    poly_decompress(v.noise, ct + CT_V, V_BITS);
    ntt_inverse_minus(v.w, v.e, v.noise);
}
