/* The core of NTRU LPRime, which both rounds share. The catalogue defines TAU0 to TAU3.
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

_Static_assert(CRYPTO_PUBLICKEYBYTES == PK_A + ROUNDED_BYTES, "the catalogue's sizes differ");

OPERATION void expand(workspace *ws, const uint8_t *seed) {
    hash_begin(ws, ENGINE_HASH_AES256_CTR);
    hash_absorb(ws, seed, SEED_BYTES);
}

/* Given the seed in pk, and a short `a` that has been started: write the rest of pk, and the
 * secret key's first SK_CORE_BYTES. */
OPERATION void make_keys(workspace *ws, uint8_t *pk, uint8_t *sk, poly a) {
    const poly G = poly_new(ws), A = poly_new(ws), room = poly_new(ws);
    expand(ws, pk);
    hash_sample_uniform(ws, G);
    poly_finish_short(a);
    poly_mul(ws, A, G, a, MOD_Q);
    encode_small(sk, a, room);
    encode_rounded(ws, pk + PK_A, A);
    memcpy(sk + SK_PUBLIC_KEY, pk, CRYPTO_PUBLICKEYBYTES);
}

typedef struct {
    poly r, b, G, A, B, C;
} encryption;

OPERATION encryption encryption_new(workspace *ws) {
    encryption e;
    e.r = poly_new(ws), e.b = poly_new(ws), e.G = poly_new(ws);
    e.A = poly_new(ws), e.B = poly_new(ws), e.C = poly_new(ws);
    return e;
}

/* Derive b from its seed, and start B = b * G and C = b * A. */
OPERATION void start_products(workspace *ws, encryption e, secret seed, const uint8_t *pk) {
    hash_begin(ws, ENGINE_HASH_AES256_CTR);
    hash_absorb_secret(ws, seed, SEED_BYTES);
    hash_start_short(ws, e.b, PRIME_W, SIGNED_SORT);
    expand(ws, pk);
    hash_sample_uniform(ws, e.G);
    poly_finish_short(e.b);
    poly_mul(ws, e.B, e.G, e.b, MOD_Q);
    decode_rounded(e.A, pk + PK_A);
    poly_mul(ws, e.C, e.A, e.b, MOD_Q);
}

/* Top(C + r * HALF_Q), in C's place. */
OPERATION poly top(encryption e) {
    poly_scale_add(e.C, HALF_Q, e.r, e.C, MOD_WORD);
    poly_reduce(e.C, INPUT_BITS);
    poly_affine(e.C, 1, e.C, TAU0, MOD_WORD);
    poly_scale_high(e.C, TAU1, e.C, 1 << 14);
    return e.C;
}

/* Write, or require, the core of a ciphertext. */
OPERATION void finish_encryption(workspace *ws, uint8_t *core, encryption e) {
    encode_rounded(ws, core, e.B);
    poly_pack(core + ROUNDED_BYTES, top(e), TOP_WIDTH, INPUT_BITS);
}

OPERATION void require_encryption(workspace *ws, const uint8_t *core, encryption e) {
    require_rounded(ws, core, e.B);
    require_packed(ws, core + ROUNDED_BYTES, top(e), TOP_WIDTH, INPUT_BITS);
}

/* r[i] is 1 where Right(T) - a * B + 4w + 1, centred, is negative. */
OPERATION void decrypt(workspace *ws, encryption e, const uint8_t *core, const uint8_t *sk) {
    const poly a = e.b;
    decode_small(a, sk);
    decode_rounded(e.B, core);
    poly_mul(ws, e.C, e.B, a, MOD_Q);
    poly_unpack(e.r, core + ROUNDED_BYTES, TOP_BYTES, TOP_WIDTH, INPUT_BITS);
    poly_affine(e.r, TAU3, e.r, 4 * PRIME_W + 1 - TAU2, MOD_WORD);
    poly_scale_add(e.r, -1, e.C, e.r, MOD_WORD);
    poly_reduce(e.r, INPUT_BITS);
    poly_scale_high(e.r, -1, e.r, INT16_MAX);
}

OPERATION void absorb_input(workspace *ws, poly r) { hash_absorb_packed(ws, r, 1, INPUT_BITS); }

OPERATION void unpack_input(poly r, const uint8_t *in) {
    poly_unpack(r, in, INPUT_BYTES, 1, INPUT_BITS);
}
