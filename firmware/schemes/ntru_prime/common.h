/* What all of NTRU Prime shares: the ring, and the encodings of small and of rounded polynomials.
 *
 * R_q is the field Z_q[x]/(x^p - x - 1), and R_3 is the same ring modulo 3. A "small" polynomial is
 * ternary, and a "short" one is small with exactly w coefficients that are not 0.
 *
 * family.py defines PRIME_P, PRIME_Q and PRIME_W. For each mixed-radix encoding it defines
 * NAME_CODE, an initialiser of a radix_code, and the length NAME_BYTES.
 */
#pragma once

#include <string.h>

#include "api.h"

#define RING_N PRIME_P
#define RING_Q PRIME_Q
#define RING_PRIME 1
#define OPS_COINS (4 * PRIME_P)
#define OPS_RUNS_AHEAD 1

#include "ops/ops.h"

#define HASH_BYTES 32
#define SMALL_BYTES FIELD_BYTES(PRIME_P, 2)

_Static_assert(HALF_Q % 3 == 0, "rounded coefficients must reach both ends of the range");

static const radix_code rounded_code = ROUNDED_CODE;

/* A small polynomial is encoded as the two-bit digits a[i] + 1. Return `room`, filled with them. */
OPERATION poly small_digits(poly room, poly a) {
    poly_affine(room, 1, a, 1, MOD_WORD);
    return room;
}

OPERATION void encode_small(uint8_t *out, poly a, poly room) {
    poly_pack(out, small_digits(room, a), 2, PRIME_P);
}

/* No valid key holds the digit 3. The reduction keeps d ternary even if this one does. */
OPERATION void decode_small(poly d, const uint8_t *in) {
    poly_unpack(d, in, SMALL_BYTES, 2, PRIME_P);
    poly_affine(d, 1, d, -1, MOD_3);
}

/* Replace centred a by the digits (Round(a) + HALF_Q) / 3. As 10923 is (2^15 + 1) / 3, the first
 * step gives the integer nearest to a / 3. */
OPERATION poly rounded_digits(poly a) {
    poly_scale_high(a, 10923, a, 1 << 14);
    poly_affine(a, 1, a, HALF_Q / 3, MOD_WORD);
    return a;
}

/* Write, or require, the encoding of Round(a). Both leave a unspecified. */
OPERATION void encode_rounded(workspace *ws, uint8_t *out, poly a) {
    poly_encode(ws, out, rounded_digits(a), &rounded_code);
}

OPERATION void require_rounded(workspace *ws, const uint8_t *expected, poly a) {
    require_encoded(ws, expected, rounded_digits(a), &rounded_code);
}

/* Round 1's radix is larger than it needs to be, so bad bytes can give a coefficient a little above
 * HALF_Q. That is still within what a product accepts. */
OPERATION void decode_rounded(poly d, const uint8_t *in) {
    poly_decode(d, in, &rounded_code);
    poly_affine(d, 3, d, -HALF_Q, MOD_WORD);
}

/* Both schemes keep the public key inside the secret key. */
OPERATION void copy_public_key(uint8_t *out, const uint8_t *pk) {
    ops_await_transfers();
    memcpy(out, pk, CRYPTO_PUBLICKEYBYTES);
}
