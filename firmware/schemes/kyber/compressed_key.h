/* The public key of Kyber's Round 1, whose t is outside the NTT domain and compressed. */
#pragma once

#include "schemes/ml_kem/k_pke.h"

#define DT 11
#define T_BYTES FIELD_BYTES(RING_N, DT)

/* As k_pke_keygen, but t = Compress(NTT^-1(A s) + e). */
OPERATION void generate_compressed_key(workspace *ws, variables x, uint8_t *ek, uint8_t *dk) {
    const spectrum s = x.y, row = x.ek.t;
    const secret rho = x.ek.rho, sigma = x.r;

    squeeze_halves(ws, rho, sigma);
    ntt_send_roots(ws);
    generate_secret_vector(ws, dk, s, sigma);
    secret_write_twice(ek + EK_RHO, dk + DK_EK + EK_RHO, rho, SEED_BYTES);

    for (unsigned i = 0; i < K; i++) {
        multiply_row(ws, x.sum, rho, MATRIX, i, s, row, false);
        sample_cbd(ws, x.w, sigma, K + i, ETA1);
        ntt_inverse_add(ws, x.w, x.sum);
        poly_start_compress(x.w, DT);
        poly_finish_compress_twice(ek + i * T_BYTES, dk + DK_EK + i * T_BYTES, x.w, DT);
    }
}

/* As decode_key, into x.ek. It overwrites x.y and x.w. */
OPERATION void decode_compressed_key(workspace *ws, variables x, const uint8_t *ek,
                                     key_reading reading) {
    for (unsigned i = 0; i < K; i++) {
        if (reading == DECODED) {
            poly_decompress(x.w, ek + i * T_BYTES, DT);
        } else {
            poly_decompress_absorbing(ws, x.w, ek + i * T_BYTES, DT, spectrum_at(x.y, i));
        }
        ntt_forward(spectrum_at(x.ek.t, i), x.w);
    }
    secret_read(x.ek.rho, ek + EK_RHO, SEED_BYTES);
    if (reading != DECODED) {
        hash_absorb_secret(ws, x.ek.rho, SEED_BYTES);
    }
}
