/* The encryption scheme inside Round5's ring KEMs.
 *
 * Its ring is Z_q[x]/Phi, with Phi = 1 + x + ... + x^n. Products are taken modulo x^(n+1) - 1,
 * which Phi divides. The moduli q, p and t are powers of two, so packing a coefficient's low bits
 * also reduces it.
 */
#pragma once

#include "api.h"

#define KAPPA CRYPTO_BYTES
#define RING_N (R5_N + 1)
#define RING_Q (1 << R5_Q_BITS)
#define OPS_POLYS 5
#define OPS_COINS KAPPA
#define OPS_FITTED 1
#define OPS_RUNS_AHEAD 1
#include "ops/codec/xe5.h"
#include "ops/ops.h"
#include "ops/partial_product.h"
#include "ops/placing.h"
#include "ops/staging.h"
#include "ops/tuple_hash.h"

#define HASH (KAPPA == 16 ? ENGINE_HASH_CSHAKE128 : ENGINE_HASH_CSHAKE256)
#define CORRECTS_ERRORS (R5_MU > 8 * KAPPA)
#define ROUNDED_BYTES FIELD_BYTES(R5_N, R5_P_BITS)
#define V_BYTES FIELD_BYTES(R5_MU, R5_T_BITS)
/* The public key is the seed rho and then b. A ciphertext begins with u and then v. */
#define PK_B KAPPA
#define CT_V ROUNDED_BYTES

/* The rounding constants h1 = q/2p and h3 = p/2t + p/4 - h1. */
#define H1 (1 << (R5_Q_BITS - R5_P_BITS - 1))
#define H3 ((1 << (R5_P_BITS - R5_T_BITS - 1)) + (1 << (R5_P_BITS - 2)) - H1)

static const xe5_code xe5 = {KAPPA, {R5_REGISTERS}};

/* The polynomials of an encryption. `code` holds a codeword, one bit in each coefficient. */
typedef struct {
    poly u, v, code;
    /* The secret factor of a product, and the share of the other party. */
    poly sparse, share;
} variables;

OPERATION variables variables_new(workspace *ws) {
    variables x;
    x.u = poly_new(ws), x.v = poly_new(ws), x.code = poly_new(ws);
    x.sparse = poly_new(ws), x.share = poly_new(ws);
    return x;
}

/* Every hash is a TupleHash of three strings, of which the first is a label. */
#define HASH_BEGIN_FOR(ws, label)                                                                  \
    do {                                                                                           \
        _Alignas(4) static const char text[] = label;                                              \
        tuple_begin(ws, HASH);                                                                     \
        tuple_add(ws, text, sizeof text - 1);                                                      \
    } while (0)

/* End the tuple with a string of one byte. The output has `length` bytes. */
OPERATION void end_with_index(workspace *ws, unsigned index, size_t length) {
    tuple_open(ws, 1);
    hash_absorb_number(ws, index, 1);
    tuple_end(ws, length);
}

/* The public polynomial a is the 16-bit words of eight hashes of rho. */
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

/* A ternary s of weight R5_H, from a hash that has absorbed its label and its seed. The
 * specification draws until it has that weight. This always draws R5_CANDIDATES, which are too few
 * with a probability below 2^(-8 KAPPA). */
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

/* d = a s modulo Phi, rounded from q to p. This gives both b and u. */
OPERATION void rounded_product(workspace *ws, poly d, poly a, poly s) {
    poly_mul_part(ws, d, a, s, RING_N);
    poly_mod_phi(d, d, MOD_Q);
    shift_down(d, 1, d, H1, R5_Q_BITS - R5_P_BITS);
}

/* The mu coefficients w that hide the codeword, from the packed b or u and from x.sparse.
 *
 * They are coefficients 0 to mu - 1 of the product modulo Phi. That reduction adds the same error
 * to all of them, which error correction could not undo. So the sets that have it take coefficients
 * 1 to mu of the unreduced product. */
OPERATION void make_mask(workspace *ws, poly w, variables x, const uint8_t *packed_share) {
    if (CORRECTS_ERRORS) {
        poly_unpack_rotated(x.share, packed_share, R5_P_BITS);
        poly_mul_part(ws, w, x.share, x.sparse, R5_MU);
    } else {
        poly_unpack(x.share, packed_share, ROUNDED_BYTES, R5_P_BITS, R5_N);
        poly_mul_part(ws, w, x.share, x.sparse, R5_MU);
        poly_mod_phi(w, w, MOD_Q);
    }
}

/* The block holds a message and is then erased. `code` becomes the message's codeword. */
OPERATION void encode_block(poly code, xe5_block *block) {
    xe5_encode(block, &xe5);
    poly_unpack(code, block->codeword.bytes, FIELD_BYTES(R5_MU, 1), 1, R5_MU);
    ops_await_transfers();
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

/* Replace a received word by the codeword of the message that it decodes to. */
OPERATION void correct_errors(poly code) {
    if (CORRECTS_ERRORS) {
        xe5_block block;
        poly_pack(block.codeword.bytes, code, 1, R5_MU);
        ops_await_transfers();
        xe5_correct(&block, &xe5);
        encode_block(code, &block);
    }
}

/* Encrypt x.code under the coins r, as x.u and x.v. */
OPERATION void encrypt(workspace *ws, variables x, const uint8_t *pk, secret r) {
    HASH_BEGIN_FOR(ws, "RGEN");
    tuple_open(ws, KAPPA);
    hash_absorb_secret(ws, r, KAPPA);
    sample_secret(ws, x.sparse);

    const poly a = x.v;
    expand_a(ws, a, pk);
    rounded_product(ws, x.u, a, x.sparse);

    /* v = the mask rounded from p to t, plus t/2 for each one of the codeword. */
    make_mask(ws, x.v, x, pk + PK_B);
    shift_down(x.v, 1, x.v, H1, R5_P_BITS - R5_T_BITS);
    poly_scale_add(x.v, 1 << (R5_T_BITS - 1), x.code, x.v, MOD_WORD);
}

/* x.code becomes the codeword of the ciphertext's message, which is its first 8 KAPPA bits. */
OPERATION void decrypt(workspace *ws, variables x, const uint8_t *ct, const uint8_t *sigma) {
    const poly w = x.u;
    expand_secret_key(ws, x.sparse, sigma);
    make_mask(ws, w, x, ct);

    /* Each bit is the top one of (p/t) v - w + h3 modulo p. */
    poly_unpack(x.v, ct + CT_V, V_BYTES, R5_T_BITS, R5_MU);
    poly_scale_add(w, -(1 << (R5_P_BITS - R5_T_BITS)), x.v, w, MOD_WORD);
    shift_down(x.code, -1, w, H3, R5_P_BITS - 1);
    correct_errors(x.code);
}
