/* What both rounds of NTRU share. The catalogue defines NTRU_N, NTRU_LOG_Q, and NTRU_HRSS as 1 or
 * 0; a round defines OPS_COINS.
 *
 * Operations start in the order written, and long ones run on while later ones start. So each
 * product comes as early as it can, followed by whatever does not need its result.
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
#include "ops/ops.h"

/* The lift of ternary m to R_q: m itself, or `room` once that holds it. */
OPERATION poly lift(poly room, poly m) {
    if (!NTRU_HRSS) {
        return m;
    }
    poly_div_x_minus_1(room, m);
    poly_mul_x_minus_1(room, room);
    return room;
}

/* Turn v = 1/a modulo 2 into 1/a modulo q, given -a. Newton's step v(2 - av) doubles the bits. */
OPERATION void raise_inverse(workspace *ws, poly v, poly minus_a, poly t, poly u) {
    for (unsigned bits = 1; bits < NTRU_LOG_Q; bits *= 2) {
        poly_mul(ws, t, minus_a, v, MOD_Q);
        poly_mul(ws, u, v, t, MOD_Q);
        poly_scale_add(v, 2, v, u, MOD_Q);
    }
}
