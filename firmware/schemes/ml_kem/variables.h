/* The variables of FIPS 203, as handles of ops.h.
 *
 * A `spectrum` is a polynomial in the NTT domain, which the standard marks with a hat. A vector is
 * k spectra in a row, and is named by its first. A `secret` is a short string of bytes.
 */
#pragma once

#include "parameters.h"

/* An encryption key that is not encoded. */
typedef struct {
    spectrum t; /* a vector */
    secret rho;
} encryption_key;

OPERATION encryption_key encryption_key_new(workspace *ws) {
    const spectrum t = spectra_new(ws, K);
    return (encryption_key){t, secret_new(ws)};
}

/* What key generation works in. */
typedef struct {
    encryption_key ek;
    spectrum s, row; /* vectors: the secret, and one row of the matrix */
    secret sigma;
} keygen_variables;

OPERATION keygen_variables keygen_variables_new(workspace *ws) {
    keygen_variables x;
    x.ek = encryption_key_new(ws);
    x.s = spectra_new(ws, K);
    x.row = spectra_new(ws, K);
    x.sigma = secret_new(ws);
    return x;
}

/* What encapsulation and decapsulation work in. */
typedef struct {
    encryption_key ek;
    spectrum y;   /* a vector */
    spectrum sum; /* one inner product at a time */
    poly w;       /* the same outside the NTT domain */
    secret m, r, shared_key;
    secret c_hash; /* a hash of the ciphertext, which in ML-KEM is the rejection key */
} variables;

OPERATION variables variables_new(workspace *ws) {
    variables x;
    x.ek = encryption_key_new(ws);
    x.y = spectra_new(ws, K);
    x.sum = spectra_new(ws, 1);
    x.w = poly_new(ws);
    x.m = secret_new(ws);
    x.r = secret_new(ws);
    x.shared_key = secret_new(ws);
    x.c_hash = secret_new(ws);
    return x;
}
