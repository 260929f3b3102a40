/* What both rounds of NTRU share. family.py defines NTRU_N, NTRU_LOG_Q, and NTRU_HRSS as 1 or
 * 0. Each round defines OPS_COINS.
 *
 * R is the ring Z_q[x]/(x^n - 1). S_q and S_3 are the rings modulo Phi = 1 + x + ... + x^(n-1) and
 * q or 3, in which the last coefficient is kept at 0.
 */
#pragma once

#include "api.h"

#define RING_N NTRU_N
#define RING_Q (1 << NTRU_LOG_Q)

/* Encodings and samplers leave out the last coefficient. */
#define COUNT (NTRU_N - 1)
#define TERNARY_BYTES TRIT_BYTES(COUNT)
#define PACKED_BYTES FIELD_BYTES(COUNT, NTRU_LOG_Q)
#define KEY_BYTES 32

/* The secret key starts with f and 1/f modulo 3. */
#define SK_F 0
#define SK_F_INVERSE (SK_F + TERNARY_BYTES)

#define OPS_POLYS 7
#define OPS_RUNS_AHEAD 1
#include "ops/ops.h"

/* A public key or a ciphertext is a multiple of x - 1, which gives it its last coefficient. */
OPERATION void unpack_balanced(poly d, const uint8_t *in) {
    poly_unpack(d, in, PACKED_BYTES, NTRU_LOG_Q, COUNT);
    poly_balance(d);
}

/* Replace g by G, which is 3g for HPS and 3(x - 1)g for HRSS. */
OPERATION void scale_g(poly g) {
    if (NTRU_HRSS) {
        poly_mul_x_minus_1(g, g);
    }
    poly_scale(g, 3, g, MOD_Q);
}

/* v = 1/a in S_q. It starts modulo 2, and each of Newton's steps v = v(2 - av) doubles the bits.
 * It overwrites t, u and `minus_a`, which may be a itself. */
OPERATION void invert_mod_q(workspace *ws, poly v, poly a, poly minus_a, poly t, poly u) {
    poly_invert(ws, v, a, MOD_2);
    poly_scale(minus_a, -1, a, MOD_Q);
    for (unsigned bits = 1; bits < NTRU_LOG_Q; bits *= 2) {
        poly_mul(ws, t, minus_a, v, MOD_Q);
        poly_mul(ws, u, v, t, MOD_Q);
        poly_scale_add(v, 2, v, u, MOD_Q);
    }
}

/* c = r * h + Lift(m) in R. HPS lifts m as it is. HRSS divides it by x - 1 in S_3 and multiplies it
 * by x - 1 in R, which overwrites `lifted`. */
OPERATION void encrypt(workspace *ws, poly c, poly r, poly m, poly h, poly lifted) {
    poly_mul(ws, c, r, h, MOD_Q);
    if (NTRU_HRSS) {
        poly_div_x_minus_1(lifted, m);
        poly_mul_x_minus_1(lifted, lifted);
    }
    poly_scale_add(c, 1, NTRU_HRSS ? lifted : m, c, MOD_Q);
}
