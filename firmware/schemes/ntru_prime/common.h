/* What all of NTRU Prime shares: the ring, and the encodings of small and of rounded polynomials.
 *
 * The catalogue defines PRIME_P, PRIME_Q, the weight PRIME_W, and each encoding as a _CODE and its
 * _BYTES. Operations start in the order written, and long ones run on while later ones start. So
 * each sort and product is followed by whatever does not need its result.
 */
#pragma once

#include <string.h>

#include "api.h"

#define RING_N PRIME_P
#define RING_Q PRIME_Q
#define RING_PRIME 1
#define OPS_COINS (4 * PRIME_P)

#include "ops/ops.h"

#define HASH_BYTES 32
#define SMALL_BYTES FIELD_BYTES(PRIME_P, 2)

_Static_assert(HALF_Q % 3 == 0, "rounded coefficients must reach both ends of the range");

static const radix_code rounded_code = ROUNDED_CODE;

/* Small encodings hold a[i] + 1 in two bits. These are those digits, in `room`. */
OPERATION poly small_digits(poly room, poly a) {
    poly_affine(room, 1, a, 1, MOD_WORD);
    return room;
}

OPERATION void encode_small(uint8_t *out, poly a, poly room) {
    poly_pack(out, small_digits(room, a), 2, PRIME_P);
}

/* No key holds the digit 3. Reducing it keeps the result ternary whatever the bytes. */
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

/* These two round a, and leave it unspecified. */
OPERATION void encode_rounded(workspace *ws, uint8_t *out, poly a) {
    poly_encode(ws, out, rounded_digits(a), &rounded_code);
}

OPERATION void require_rounded(workspace *ws, const uint8_t *expected, poly a) {
    require_encoded(ws, expected, rounded_digits(a), &rounded_code);
}

/* Round 1's spare digits land a little above HALF_Q, which a product takes as they are. */
OPERATION void decode_rounded(poly d, const uint8_t *in) {
    poly_decode(d, in, &rounded_code);
    poly_affine(d, 3, d, -HALF_Q, MOD_WORD);
}
