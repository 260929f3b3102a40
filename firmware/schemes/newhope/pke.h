/* NewHope-CPA-PKE, the public-key encryption under NewHope-CCA.
 *
 * With R for bit reversal, the specification's NTT is R, the transform of ops/ntt.h and R again.
 * Its inverse is R and then the inverse of ops/ntt.h.
 */
#pragma once

#include "api.h"
#include "ring.h"

#define SEED_BYTES 32
#define ETA 8
#define V_BITS 3
#define CANDIDATE_BOUND (5 * RING_Q)
/* The samplers start a new hash for each block of coefficients. */
#define BLOCK 64

/* pk = Encode(b) || rho, and c = Encode(u) || Compress(v). */
#define PK_RHO SPECTRUM_BYTES
#define CT_V SPECTRUM_BYTES

#define OPS_POLYS 3
#define OPS_SPECTRA 5
#define OPS_SECRETS 5
#define OPS_COINS SEED_BYTES
#define OPS_RUNS_AHEAD 1
#include "ops/ops.h"

#include "ops/destination.h"

/* What every operation works in. b and rho are the public key. In encryption, s holds s'. */
typedef struct {
    poly s_noise, e_noise, w;
    spectrum a, b, s, u, e;
    secret rho;
} variables;

OPERATION variables variables_new(workspace *ws) {
    const poly s_noise = poly_new(ws), e_noise = poly_new(ws), w = poly_new(ws);
    const spectrum a = spectra_new(ws, 1), b = spectra_new(ws, 1), s = spectra_new(ws, 1);
    const spectrum u = spectra_new(ws, 1), e = spectra_new(ws, 1);
    return (variables){s_noise, e_noise, w, a, b, s, u, e, secret_new(ws)};
}

/* Sample: the coefficients lie in [-8, 8]. */
OPERATION void sample_noise(workspace *ws, poly d, secret seed, unsigned nonce) {
    for (unsigned block = 0; block < RING_N / BLOCK; block++) {
        hash_begin_seeded(ws, ENGINE_HASH_SHAKE256, seed, SEED_BYTES, block << 8 | nonce, 2);
        hash_sample_noise(ws, d, block * BLOCK, BLOCK, ETA);
    }
}

/* GenA: the entries lie in [0, 5q), and are then reduced. The time depends on the public rho. */
OPERATION void generate_a(workspace *ws, spectrum a, secret rho) {
    for (unsigned block = 0; block < RING_N / BLOCK; block++) {
        hash_begin_seeded(ws, ENGINE_HASH_SHAKE128, rho, SEED_BYTES, block, 1);
        hash_sample_spectrum(ws, a, block * BLOCK, BLOCK, 16, CANDIDATE_BOUND);
    }
    spectrum_reduce(a, CANDIDATE_BOUND);
}

/* u = a s + e in the NTT domain, with s and e from the seed. That is b in key generation, and the
 * ciphertext's first part in encryption. */
OPERATION void compute_share(workspace *ws, variables x, secret seed) {
    sample_noise(ws, x.s_noise, seed, 0);
    poly_bit_reverse(x.w, x.s_noise);
    ntt_forward(x.u, x.w);

    sample_noise(ws, x.e_noise, seed, 1);
    poly_bit_reverse(x.s_noise, x.e_noise);
    ntt_forward(x.e, x.s_noise);

    spectrum_bit_reverse(x.s, x.u);
    spectrum_bit_reverse(x.u, x.e);
    generate_a(ws, x.a, x.rho);
    spectrum_mul(x.u, x.a, x.s, true);
}

/* Encrypt m with the coins r, to the key in x.b and x.rho. The ciphertext also stays in x.u. */
OPERATION void encrypt(workspace *ws, variables x, destination c, secret m, secret r) {
    compute_share(ws, x, r);

    /* v = NTT^-1(b s') + e'' + Encode(m). */
    spectrum_mul(x.b, x.b, x.s, false);
    spectrum_bit_reverse(x.e, x.b);
    sample_noise(ws, x.e_noise, r, 2);
    poly_add_message(x.e_noise, m, RING_Q / 2);
    ntt_inverse_plus(x.w, x.e, x.e_noise);

    emit_spectrum(ws, c, 0, x.u);
    emit_compressed(ws, c, CT_V, x.w, V_BITS);
}

/* m = Decode(NTT^-1(u s) - v). The running hash absorbs c as it is decoded. A field of u or s lies
 * in [0, 2^14), and counts as its residue. */
OPERATION void decrypt(workspace *ws, variables x, secret m, const uint8_t *sk, const uint8_t *c) {
    spectrum_unpack(ws, x.s, sk);
    spectrum_reduce(x.s, 1 << RING_BITS);
    spectrum_unpack_absorbing(ws, x.u, c);
    spectrum_mul(x.a, x.u, x.s, false);
    spectrum_bit_reverse(x.e, x.a);
    poly_decompress_absorbing(ws, x.e_noise, c + CT_V, V_BITS, x.b);
    ntt_inverse_minus(x.w, x.e, x.e_noise);
    poly_decode_message(m, x.w);
}
