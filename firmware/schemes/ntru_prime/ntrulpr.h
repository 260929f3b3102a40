/* The core of NTRU LPRime, which both rounds share. family.py defines TAU0 to TAU3.
 *
 * A public key is a seed for G, then A = Round(a * G). The input r is a polynomial of INPUT_BITS
 * zeros and ones, from which a short b is derived. It is sent as Round(b * G) and the top four
 * bits of each coefficient of b * A + r * HALF_Q.
 */
#pragma once

#define OPS_POLYS 6
#define OPS_SECRETS 4
#define OPS_HASHES (USES_SHA512 | USES_AES)

#include "common.h"

#define SEED_BYTES 32
#define INPUT_BITS 256
#define INPUT_BYTES (INPUT_BITS / 8)
#define TOP_WIDTH 4
#define TOP_BYTES FIELD_BYTES(INPUT_BITS, TOP_WIDTH)
#define SIGNED_SORT false

#define PK_A SEED_BYTES
#define SK_PUBLIC_KEY SMALL_BYTES
#define SK_CORE_BYTES (SK_PUBLIC_KEY + CRYPTO_PUBLICKEYBYTES)

_Static_assert(CRYPTO_PUBLICKEYBYTES == PK_A + ROUNDED_BYTES, "family.py and this layout disagree");

/* Start the keystream of a seed. */
OPERATION void expand(workspace *ws, const uint8_t *seed) {
    hash_begin(ws, ENGINE_HASH_AES256_CTR);
    hash_absorb(ws, seed, SEED_BYTES);
}

/* The public polynomial G, from the seed that pk starts with. */
OPERATION void generate(workspace *ws, poly G, const uint8_t *pk) {
    expand(ws, pk);
    hash_sample_uniform(ws, G);
}

/* Given the seed in pk and a short a, write the rest of pk and the secret key's first
 * SK_CORE_BYTES. G, A and `room` are overwritten. */
OPERATION void make_keys(workspace *ws, uint8_t *pk, uint8_t *sk, poly a, poly G, poly A,
                         poly room) {
    generate(ws, G, pk);
    poly_mul(ws, A, G, a, MOD_Q);

    encode_small(sk, a, room);
    encode_rounded(ws, pk + PK_A, A);
    copy_public_key(sk + SK_PUBLIC_KEY, pk);
}

/* The polynomials of one encryption, and the seed of its b. */
typedef struct {
    poly r, b, G, A, B, C;
    secret seed;
} encryption;

OPERATION encryption encryption_new(workspace *ws) {
    encryption e;
    e.r = poly_new(ws), e.b = poly_new(ws), e.G = poly_new(ws);
    e.A = poly_new(ws), e.B = poly_new(ws), e.C = poly_new(ws);
    e.seed = secret_new(ws);
    return e;
}

/* Derive the short b from its seed, and compute B = b * G and C = b * A in R_q. */
OPERATION void encrypt(workspace *ws, encryption e, const uint8_t *pk) {
    hash_begin_secret(ws, ENGINE_HASH_AES256_CTR, e.seed, SEED_BYTES);
    hash_sample_short(ws, e.b, PRIME_W, SIGNED_SORT);
    generate(ws, e.G, pk);
    poly_mul(ws, e.B, e.G, e.b, MOD_Q);
    decode_rounded(e.A, pk + PK_A);
    poly_mul(ws, e.C, e.A, e.b, MOD_Q);
}

/* T = (TAU1 * (x + TAU0) + 2^14) / 2^15, where x is C + r * HALF_Q, centred modulo q. T takes the
 * place of C. */
OPERATION poly top(encryption e) {
    poly_scale_add(e.C, HALF_Q, e.r, e.C, MOD_WORD);
    poly_reduce(e.C, INPUT_BITS);
    poly_affine(e.C, 1, e.C, TAU0, MOD_WORD);
    poly_scale_high(e.C, TAU1, e.C, 1 << 14);
    return e.C;
}

/* Write, or require, the core of a ciphertext: Round(B) and then T. */
OPERATION void encode_core(workspace *ws, uint8_t *core, encryption e) {
    encode_rounded(ws, core, e.B);
    poly_pack(core + ROUNDED_BYTES, top(e), TOP_WIDTH, INPUT_BITS);
}

OPERATION void require_core(workspace *ws, const uint8_t *core, encryption e) {
    require_rounded(ws, core, e.B);
    require_packed(ws, core + ROUNDED_BYTES, top(e), TOP_WIDTH, INPUT_BITS);
}

/* r[i] is 1 where TAU3 * T - TAU2 - a * B + 4w + 1, centred modulo q, is negative. */
OPERATION void decrypt(workspace *ws, encryption e, const uint8_t *core, const uint8_t *sk) {
    const poly a = e.b;
    decode_small(a, sk);
    decode_rounded(e.B, core);
    poly_mul(ws, e.C, e.B, a, MOD_Q);
    poly_unpack(e.r, core + ROUNDED_BYTES, TOP_BYTES, TOP_WIDTH, INPUT_BITS);
    poly_affine(e.r, TAU3, e.r, 4 * PRIME_W + 1 - TAU2, MOD_WORD);
    poly_scale_add(e.r, -1, e.C, e.r, MOD_WORD);
    poly_reduce(e.r, INPUT_BITS);
    /* (2^15 - 1 - x) / 2^15 rounds down to 1 for a negative x, and else to 0. */
    poly_scale_high(e.r, -1, e.r, INT16_MAX);
}

OPERATION void absorb_input(workspace *ws, poly r) { hash_absorb_packed(ws, r, 1, INPUT_BITS); }

OPERATION void unpack_input(poly r, const uint8_t *in) {
    poly_unpack(r, in, INPUT_BYTES, 1, INPUT_BITS);
}
