/* The encryption scheme inside Round5's ring KEMs.
 *
 * Its ring is Z_q[x]/Phi, with Phi = 1 + x + ... + x^n. Products are taken modulo x^(n+1) - 1,
 * which Phi divides. p and t divide q, so nothing is reduced before it is packed.
 */
#pragma once

#include "api.h"

#define KAPPA CRYPTO_BYTES
#define RING_N (R5_N + 1)
#define RING_Q (1 << R5_Q_BITS)
#define OPS_POLYS 5
#define OPS_COINS KAPPA
#define OPS_FITTED 1
#include "ops/codec/xe5.h"
#include "ops/ops.h"
#include "ops/partial_product.h"
#include "ops/placing.h"
#include "ops/staging.h"
#include "ops/tuple_hash.h"

#define HASH (KAPPA == 16 ? ENGINE_HASH_CSHAKE128 : ENGINE_HASH_CSHAKE256)
#define CORRECTS_ERRORS (R5_MU > 8 * KAPPA)
#define ROUNDED_BYTES FIELD_BYTES(R5_N, R5_P_BITS)
#define PK_B KAPPA
#define CT_V ROUNDED_BYTES

/* The rounding constants: q / 2p, and p / 2t + p / 4 less that. */
#define H1 (1 << (R5_Q_BITS - R5_P_BITS - 1))
#define H3 ((1 << (R5_P_BITS - R5_T_BITS - 1)) + (1 << (R5_P_BITS - 2)) - H1)

static const xe5_code xe5 = {KAPPA, {R5_REGISTERS}};

/* `code` holds a codeword in its coefficients' lowest bits. */
typedef struct {
    poly a, s, b, u, code;
} variables;

OPERATION variables variables_new(workspace *ws) {
    variables v;
    v.a = poly_new(ws), v.s = poly_new(ws), v.u = poly_new(ws);
    v.b = poly_new(ws), v.code = poly_new(ws);
    return v;
}

/* Every hash is of three strings, of which the first is a label. */
#define HASH_BEGIN_FOR(ws, label)                                                                  \
    do {                                                                                           \
        _Alignas(4) static const char text[] = label;                                              \
        tuple_begin(ws, HASH);                                                                     \
        tuple_add(ws, text, sizeof text - 1);                                                      \
    } while (0)

OPERATION void end_with_index(workspace *ws, unsigned index, size_t length) {
    tuple_open(ws, 1);
    hash_absorb_number(ws, index, 1);
    tuple_end(ws, length);
}

OPERATION void expand_a(workspace *ws, poly a, const uint8_t *rho) {
    enum { PIECES = 8, PIECE_BYTES = (R5_N + PIECES - 1) / PIECES * 2 };
    staging room;
    uint8_t *const words = poly_stage(&room, a);
    for (unsigned i = 0; i < PIECES; i++) {
        HASH_BEGIN_FOR(ws, "AGEN");
        tuple_add(ws, rho, KAPPA);
        end_with_index(ws, i, PIECE_BYTES);
        hash_squeeze(ws, words + i * PIECE_BYTES, PIECE_BYTES);
    }
    poly_commit(&room, a, R5_N);
}

/* The running hash has had its label and seed. The specification draws until R5_H positions are
 * set; R5_CANDIDATES draws fall short of that with a probability below 2^(-8 KAPPA). */
OPERATION void sample_secret(workspace *ws, poly s) {
    end_with_index(ws, 0, TUPLE_ENDLESS);
    hash_scatter(ws, s,
                 (placing){.positions = R5_N,
                           .candidates = R5_CANDIDATES,
                           .width = 16,
                           .share = 65536 / R5_N,
                           .plus = R5_H / 2,
                           .minus = R5_H / 2,
                           .alternates = true});
}

OPERATION void expand_secret_key(workspace *ws, poly s, const uint8_t *sigma) {
    HASH_BEGIN_FOR(ws, "SGEN");
    tuple_add(ws, sigma, KAPPA);
    sample_secret(ws, s);
}

/* d[i] = floor((sign * a[i] + addend) / 2^bits), for an addend below 2^bits. */
OPERATION void shift_down(poly d, int sign, poly a, int addend, unsigned bits) {
    const int scale = 1 << (15 - bits);
    poly_scale_high(d, (int16_t)(sign * scale), a, (int16_t)(addend * scale));
}

/* From a product with a to the coefficients modulo p that are sent. */
OPERATION void round_to_p(poly u) {
    poly_mod_phi(u, u, MOD_Q);
    shift_down(u, 1, u, H1, R5_Q_BITS - R5_P_BITS);
}

/* The message is masked by coefficients 0 to mu - 1 of a product modulo Phi. With error correction
 * it is coefficients 1 to mu before that reduction, which would give them all one more error. */
OPERATION void unpack_share(poly b, const uint8_t *in) {
    if (CORRECTS_ERRORS) {
        poly_unpack_rotated(b, in, R5_P_BITS);
    } else {
        poly_unpack(b, in, ROUNDED_BYTES, R5_P_BITS, R5_N);
    }
}

OPERATION void start_mask(workspace *ws, poly w, poly b, poly s) {
    poly_mul_part(ws, w, b, s, R5_MU);
}

OPERATION void finish_mask(poly w) {
    if (!CORRECTS_ERRORS) {
        poly_mod_phi(w, w, MOD_Q);
    }
}

/* The block holds the message at first, and is erased. */
OPERATION void encode_block(poly code, xe5_block *block) {
    xe5_encode(block, &xe5);
    poly_unpack(code, block->codeword.bytes, FIELD_BYTES(R5_MU, 1), 1, R5_MU);
    wipe_words(block, sizeof *block);
}

OPERATION void encode(poly code, const uint8_t *m) {
    if (CORRECTS_ERRORS) {
        xe5_block block;
        __builtin_memcpy(block.codeword.bytes, m, KAPPA);
        encode_block(code, &block);
    } else {
        poly_unpack(code, m, KAPPA, 1, R5_MU);
    }
}

/* Absorb the message that a received word decodes to. Only error correction needs the CPU. */
OPERATION void absorb_decoded(workspace *ws, poly code, xe5_block *block) {
    if (CORRECTS_ERRORS) {
        poly_pack(block->codeword.bytes, code, 1, R5_MU);
        xe5_correct(block, &xe5);
        hash_absorb(ws, block->codeword.bytes, KAPPA);
    } else {
        hash_absorb_packed(ws, code, 1, R5_MU);
    }
}

/* Replace that word by the message's own codeword. */
OPERATION void encode_again(poly code, xe5_block *block) {
    if (CORRECTS_ERRORS) {
        encode_block(code, block);
    }
}

/* Encryption is sample_blinding, start_u, start_v and finish_v. u is ready after start_v. */
OPERATION void sample_blinding(workspace *ws, variables v, secret r) {
    HASH_BEGIN_FOR(ws, "RGEN");
    tuple_open(ws, KAPPA);
    hash_absorb_secret(ws, r, KAPPA);
    sample_secret(ws, v.s);
}

OPERATION void start_u(workspace *ws, variables v) { poly_mul_part(ws, v.u, v.a, v.s, RING_N); }

OPERATION void start_v(workspace *ws, variables v, const uint8_t *pk) {
    unpack_share(v.b, pk + PK_B);
    start_mask(ws, v.a, v.b, v.s);
    round_to_p(v.u);
}

OPERATION poly finish_v(variables v) {
    const poly w = v.a;
    finish_mask(w);
    shift_down(w, 1, w, H1, R5_P_BITS - R5_T_BITS);
    poly_scale_add(w, 1 << (R5_T_BITS - 1), v.code, w, MOD_WORD);
    return w;
}

/* Decryption leaves the received word in v.code. It does not use v.a. */
OPERATION void start_decrypt(workspace *ws, variables v, const uint8_t *ct, const uint8_t *sigma) {
    expand_secret_key(ws, v.s, sigma);
    unpack_share(v.b, ct);
    poly_unpack(v.code, ct + CT_V, FIELD_BYTES(R5_MU, R5_T_BITS), R5_T_BITS, R5_MU);
    start_mask(ws, v.u, v.b, v.s);
}

OPERATION void finish_decrypt(variables v) {
    finish_mask(v.u);
    poly_scale_add(v.u, -(1 << (R5_P_BITS - R5_T_BITS)), v.code, v.u, MOD_WORD);
    shift_down(v.code, -1, v.u, H3, R5_P_BITS - 1);
}
