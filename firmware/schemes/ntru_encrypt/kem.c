/* The NTRUEncrypt KEM of Round 1, in the ring Z_2048[x]/(x^N - 1). H is SHA-512.
 *
 * In this folder, every function that holds secrets in CPU registers is NOINLINE. What it spills
 * then lies below the API function's frame, where wipe_stack reaches it.
 */
#include <string.h>

#include "api.h"
#include "parameters.h"
#include "schemes/kem.h"

#include "ops/ops.h"
#include "samplers.h"

_Static_assert(CRYPTO_PUBLICKEYBYTES == 1 + PACKED_BYTES &&
                   CRYPTO_CIPHERTEXTBYTES == 1 + PACKED_BYTES &&
                   CRYPTO_SECRETKEYBYTES == SK_PUBLIC_KEY + CRYPTO_PUBLICKEYBYTES &&
                   CRYPTO_BYTES == NTRU_MESSAGE_BYTES,
               "family.py and this layout disagree");

static const pick_shape F_SHAPE = PICK_SHAPE(NTRU_N, NTRU_D, 0, NTRU_F_PLUS_DRAWS, NTRU_F_DRAWS);
static const pick_shape G_SHAPE =
    PICK_SHAPE(NTRU_N, NTRU_D, 2 * FEWEST_DRAWS(NTRU_D), NTRU_G_PLUS_DRAWS, NTRU_G_DRAWS);
static const pick_shape PADDING_SHAPE =
    PICK_SHAPE(PADDING_COUNT, PADDING_ONES, 0, NTRU_PADDING_PLUS_DRAWS, NTRU_PADDING_DRAWS);

/* F has five digits to a byte, and unlike in poly_pack_trits the first is the highest. */
NOINLINE void pack_digits(uint8_t *out, const uint8_t *in) {
    for (const uint8_t *end = out + TRIT_BYTES(NTRU_N); out != end; in += 5) {
        *out++ = (((in[0] * 3 + in[1]) * 3 + in[2]) * 3 + in[3]) * 3 + in[4];
    }
}

/* The reverse, but each digit is right only modulo 3. A product with ceil(2^16 / 3) divides a byte
 * by 3 without a division. */
NOINLINE void unpack_digits(uint8_t *out, const uint8_t *in) {
    for (const uint8_t *end = in + TRIT_BYTES(NTRU_N); in != end; out += 5) {
        uint32_t rest = *in++;
#pragma GCC unroll 5
        for (int place = 4; place >= 0; place--) {
            out[place] = rest;
            rest = rest * 21846 >> 16;
        }
    }
}

OPERATION void encode(uint8_t *out, poly a) {
    out[0] = NTRU_ID;
    poly_pack_be(out + 1, a, LOG_Q, NTRU_N);
}

OPERATION void decode(poly d, const uint8_t *in) {
    poly_unpack_be(d, in + 1, PACKED_BYTES, LOG_Q, NTRU_N);
}

/* The hash of a's coefficients as 16-bit numbers, extended with zeros to `count` of them. */
OPERATION secret hash_poly(workspace *ws, poly a, size_t count) {
    static const _Alignas(4) uint8_t zeros[2 * (NTRU_PADDED_N - NTRU_N)];
    hash_begin(ws, ENGINE_HASH_SHA512);
    hash_absorb_packed(ws, a, 16, NTRU_N);
    if (count > NTRU_N) {
        hash_absorb(ws, zeros, 2 * (count - NTRU_N));
    }
    return hash_squeeze_secret(ws, DIGEST_BYTES);
}

/* Begin the hash whose output is the shared secret: H(the message's bits, H(h with zeros)). */
OPERATION void hash_message_and_key(workspace *ws, poly m, poly h) {
    const secret key_hash = hash_poly(ws, h, NTRU_PADDED_N);
    hash_begin(ws, ENGINE_HASH_SHA512);
    hash_absorb_packed(ws, m, 1, MESSAGE_BITS);
    hash_absorb_secret(ws, key_hash, DIGEST_BYTES);
}

/* t = 3 r h, where r = Blind(H(m), H(h)). `r` is overwritten. */
OPERATION void blind_key(workspace *ws, sampler *s, poly t, poly m, poly h, poly r) {
    const secret message_hash = hash_poly(ws, m, NTRU_N), key_hash = hash_poly(ws, h, NTRU_N);
    blind(ws, s, r, message_hash, key_hash, t);
    poly_mul(ws, t, h, r, MOD_Q);
}

/* v = 1/f modulo q and Phi. The verdict is a rejection if f has no inverse. */
OPERATION void invert(workspace *ws, poly v, poly f, poly product, poly room) {
    poly_invert(ws, v, f, MOD_2);
    /* Newton's step v(2 - fv) doubles the number of low bits in which v is right. */
    for (unsigned bits = 1; bits < LOG_Q; bits *= 2) {
        poly_mul(ws, product, f, v, MOD_Q);
        poly_mul(ws, room, v, product, MOD_Q);
        poly_scale(room, -1, room, MOD_Q);
        poly_scale_add(v, 2, v, room, MOD_Q);
    }
    /* Modulo 2 and Phi, the last fv is 1 exactly if f has an inverse. */
    poly_mod_phi(room, product, MOD_Q);
    poly_add_term(room, 0, -1);
    poly_scale(room, RING_Q / 2, room, MOD_Q);
    require_bounded(ws, room, 0);
}

void crypto_kem_prepare(unsigned operation) {
    if (operation == KEYGEN) {
        generator_seed();
        generator.state.is_carried_over = true;
        generator_slots(KEYGEN_SLOTS);
    } else {
        generator_begin_encaps();
        generator_slots(ENCAPS_SLOTS);
    }
    /* If randombytes has failed, the call must ask again and find that out. */
    if (!generator.state.is_seeded) {
        generator_erase();
    }
}

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    workspace ws;
    sampler s;
    ops_begin(&ws);
    sampler_begin(&s);
    const poly f = poly_new(&ws), g = poly_new(&ws), v = poly_new(&ws), h = poly_new(&ws);
    draw *const slots = generator_begin_keygen();

    /* f = 1 + 3F */
    clear_digits(&s);
    pick(&ws, &s, s.digits, slots, &F_SHAPE);
    sk[0] = NTRU_ID;
    pack_digits(sk + SK_F, s.digits);
    poly_sample_mod3(f, s.digits, NTRU_N);
    poly_scale(f, 3, f, MOD_Q);
    poly_add_term(f, 0, 1);
    invert(&ws, v, f, g, h);

    /* h = g/f. Since g(1) = 0, an inverse modulo Phi alone gives that modulo x^N - 1. */
    clear_digits(&s);
    pick(&ws, &s, s.digits, slots, &G_SHAPE);
    poly_sample_mod3(g, s.digits, NTRU_N);
    poly_mul(&ws, h, v, g, MOD_Q);
    generator_end_keygen(&s.search.last_draw);
    encode(pk, h);
    encode(sk + SK_PUBLIC_KEY, h);

    /* The specification would draw an f with no inverse again. That is at most one f in 2^370. */
    if (s.ran_out | !reveal_verdict(&ws)) {
        generator_erase();
        refuse_random_bytes();
    }
    sampler_wipe(&s);
    return ops_end(&ws);
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    workspace ws;
    sampler s;
    ops_begin(&ws);
    sampler_begin(&s);
    const poly h = poly_new(&ws), m = poly_new(&ws), t = poly_new(&ws), c = poly_new(&ws);
    decode(h, pk);

    /* m is the message's bits, its length and the padding. */
    poly_unpack(t, generator_begin_encaps(), NTRU_MESSAGE_BYTES, 1, MESSAGE_BITS);
    clear_digits(&s);
    for (unsigned bit = 0; bit < 8; bit++) {
        s.digits[LENGTH_AT + bit] = NTRU_MESSAGE_BYTES >> bit & 1;
    }
    pick(&ws, &s, s.digits + PADDING_AT, generator_slots(ENCAPS_SLOTS), &PADDING_SHAPE);
    generator_erase();
    poly_sample_mod3(m, s.digits, NTRU_N);
    poly_scale_add(m, 1, t, m, MOD_3);

    /* c = t + (m + Mask(t) modulo 3) */
    blind_key(&ws, &s, t, m, h, c);
    mask(&ws, &s, c, t);
    poly_scale_add(c, 1, m, c, MOD_3);
    poly_scale_add(c, 1, t, c, MOD_Q);
    encode(ct, c);

    hash_message_and_key(&ws, m, h);
    hash_squeeze(&ws, ss, NTRU_MESSAGE_BYTES);
    if (s.ran_out) {
        refuse_random_bytes();
    }
    sampler_wipe(&s);
    return ops_end(&ws);
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    workspace ws;
    sampler s;
    ops_begin(&ws);
    sampler_begin(&s);
    const poly h = poly_new(&ws), m = poly_new(&ws), t = poly_new(&ws), r = poly_new(&ws);
    const poly room = poly_new(&ws);

    /* The masked message is c(1 + 3F) in (-q/2, q/2], modulo 3. MOD_Q gives [-q/2, q/2), so the
     * negative is reduced. */
    const poly c = t, secret_key = room;
    decode(c, ct);
    decode(h, sk + SK_PUBLIC_KEY);
    unpack_digits(s.digits, sk + SK_F);
    poly_sample_mod3(secret_key, s.digits, NTRU_N);
    poly_mul(&ws, m, c, secret_key, MOD_Q);
    poly_scale_add(m, 3, m, c, MOD_Q);
    poly_scale(m, -1, m, MOD_Q);
    poly_scale(m, -1, m, MOD_3);

    /* t is c less the masked message, and gives the mask. */
    poly_scale_add(t, -1, m, c, MOD_Q);
    mask(&ws, &s, room, t);
    poly_scale_add(m, -1, room, m, MOD_3);

    /* m must give t again, and state the right length. */
    blind_key(&ws, &s, room, m, h, r);
    require_equal(&ws, t, room, MOD_Q);
    for (unsigned bit = 0; bit < 8; bit++) {
        require_coefficient(&ws, m, LENGTH_AT + bit, NTRU_MESSAGE_BYTES >> bit & 1);
    }
    /* Also reject a wrong first byte, spare bits that are set, and a sampler that ran out. */
    s.digits[0] = (ct[0] ^ NTRU_ID) | ct[PACKED_BYTES] % (1 << SPARE_BITS) | s.ran_out;
    poly_unpack(room, s.digits, 1, 8, 1);
    require_coefficient(&ws, room, 0, 0);

    hash_message_and_key(&ws, m, h);
    const secret key = hash_squeeze_secret(&ws, NTRU_MESSAGE_BYTES);
    secret_output_or_zeros(&ws, ss, key, NTRU_MESSAGE_BYTES);
    sampler_wipe(&s);
    return ops_end_with_verdict(&ws);
}
