/* The NTRUEncrypt KEM of Round 1.
 *
 * Long operations run on while the CPU samples, so each comes before the sampling that can hide it.
 */
#include <string.h>

#include "api.h"
#include "params.h"
#include "schemes/kem.h"

#include "ops/ops.h"
#include "samplers.h"

_Static_assert(CRYPTO_PUBLICKEYBYTES == 1 + PACKED_BYTES &&
                   CRYPTO_CIPHERTEXTBYTES == 1 + PACKED_BYTES &&
                   CRYPTO_SECRETKEYBYTES == SK_PUBLIC_KEY + CRYPTO_PUBLICKEYBYTES &&
                   CRYPTO_BYTES == NTRU_MESSAGE_BYTES,
               "the catalogue's sizes differ");

/* F has five digits to a byte, and unlike in poly_pack_trits the first is the highest. */
OUT_OF_LINE void pack_digits(uint8_t *out, const uint8_t *in) {
    for (const uint8_t *end = out + TRIT_BYTES(NTRU_N); out != end; in += 5) {
        *out++ = (((in[0] * 3 + in[1]) * 3 + in[2]) * 3 + in[3]) * 3 + in[4];
    }
}

/* The digits are right modulo 3. For a byte, a product with ceil(2^16 / 3) stands in for a
 * division. */
OUT_OF_LINE void unpack_digits(uint8_t *out, const uint8_t *in) {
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

OPERATION void hash_message(workspace *ws, poly m, secret padded_key_hash) {
    hash_begin(ws, ENGINE_HASH_SHA512);
    hash_absorb_packed(ws, m, 1, MESSAGE_BITS);
    hash_absorb_secret(ws, padded_key_hash, DIGEST_BYTES);
}

/* Whether a = 1 modulo 2 and Phi. It shows nothing else of an `a` for which that holds. */
OPERATION bool is_one(poly a, poly room, uint8_t *bits) {
    poly_mod_phi(room, a, MOD_Q);
    poly_pack(bits, room, 1, NTRU_N);
    unsigned difference = bits[0] ^ 1;
    for (unsigned i = 1; i < FIELD_BYTES(NTRU_N, 1); i++) {
        difference |= bits[i];
    }
    return difference == 0;
}

void crypto_kem_prepare(unsigned operation) {
    if (operation == KEYGEN) {
        generator_seed();
        generator.state.is_carried_over = true;
        generator_prefetch(KEYGEN_DRAWS);
    } else {
        generator_begin_encaps();
        generator_prefetch(ENCAPS_DRAWS);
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
    const poly minus_f = poly_new(&ws), v = poly_new(&ws), t = poly_new(&ws), u = poly_new(&ws);

    /* f = 1 + 3F has f(1) = 1, so it is invertible if it is so modulo Phi. */
    generator_begin_keygen();
    do {
        clear_digits(&s);
        pick(s.digits, NTRU_N, NTRU_D);
        poly_sample_mod3(minus_f, s.digits, NTRU_N);
        poly_scale(minus_f, -3, minus_f, MOD_Q);
        poly_add_term(minus_f, 0, -1);
        poly_invert(&ws, v, minus_f, MOD_2);
        poly_mul(&ws, t, minus_f, v, MOD_Q);
        pack_digits(sk + SK_F, s.digits);
    } while (!is_one(t, u, s.digits));

    /* Newton's step v(2 - fv) doubles the bits in which v = 1/f modulo Phi. */
    for (unsigned bits = 1; bits < LOG_Q; bits *= 2) {
        if (bits > 1) {
            poly_mul(&ws, t, minus_f, v, MOD_Q);
        }
        poly_mul(&ws, u, v, t, MOD_Q);
        poly_scale_add(v, 2, v, u, MOD_Q);
    }

    /* g(1) = 0, so gv is g/f modulo x - 1 too, whatever v(1) is. */
    const poly g = t, h = u;
    clear_digits(&s);
    pick(s.digits, NTRU_N, NTRU_D);
    poly_sample_mod3(g, s.digits, NTRU_N);
    poly_mul(&ws, h, v, g, MOD_Q);
    generator_end_keygen();
    sampler_wipe(&s);

    encode(pk, h);
    sk[0] = NTRU_ID;
    encode(sk + SK_PUBLIC_KEY, h);
    return ops_end(&ws);
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    workspace ws;
    sampler s;
    ops_begin(&ws);
    const poly h = poly_new(&ws), m = poly_new(&ws), r = poly_new(&ws), t = poly_new(&ws);

    decode(h, pk);
    poly_unpack(t, generator_begin_encaps(), NTRU_MESSAGE_BYTES, 1, MESSAGE_BITS);
    const secret key_hash = hash_poly(&ws, h, NTRU_N);
    const secret padded_key_hash = hash_poly(&ws, h, NTRU_PADDED_N);

    clear_digits(&s);
    for (unsigned bit = 0; bit < 8; bit++) {
        s.digits[LENGTH_AT + bit] = NTRU_MESSAGE_BYTES >> bit & 1;
    }
    pick(s.digits + PADDING_AT, PADDING_COUNT, PADDING_ONES);
    poly_sample_mod3(m, s.digits, NTRU_N);
    poly_scale_add(m, 1, t, m, MOD_3);
    const secret message_hash = hash_poly(&ws, m, NTRU_N);
    generator_erase();

    blind(&ws, &s, r, message_hash, key_hash, t);
    poly_mul(&ws, t, h, r, MOD_Q);
    hash_message(&ws, m, padded_key_hash);
    hash_squeeze(&ws, ss, NTRU_MESSAGE_BYTES);

    const poly c = r;
    mask(&ws, &s, c, t);
    poly_scale_add(c, 1, m, c, MOD_3);
    poly_scale_add(c, 1, t, c, MOD_Q);
    sampler_wipe(&s);
    encode(ct, c);
    return ops_end(&ws);
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    /* Anyone can see these faults, so they need not take the time of the others. */
    if (ct[0] != NTRU_ID || ct[PACKED_BYTES] % (1 << SPARE_BITS) != 0) {
        memset(ss, 0, NTRU_MESSAGE_BYTES);
        return -1;
    }

    workspace ws;
    sampler s;
    ops_begin(&ws);
    const poly h = poly_new(&ws), m = poly_new(&ws), r = poly_new(&ws), t = poly_new(&ws);
    const poly u = poly_new(&ws);

    const poly c = t, secret_key = u;
    decode(h, sk + SK_PUBLIC_KEY);
    decode(c, ct);
    const secret key_hash = hash_poly(&ws, h, NTRU_N);
    const secret padded_key_hash = hash_poly(&ws, h, NTRU_PADDED_N);
    unpack_digits(s.digits, sk + SK_F);
    poly_sample_mod3(secret_key, s.digits, NTRU_N);

    /* The masked message is c(1 + 3F), taken in (-q/2, q/2]. Its negative is centred. */
    poly_mul(&ws, m, c, secret_key, MOD_Q);
    poly_scale_add(m, 3, m, c, MOD_Q);
    poly_scale(m, -1, m, MOD_Q);
    poly_scale(m, -1, m, MOD_3);
    poly_scale_add(t, -1, m, c, MOD_Q);
    mask(&ws, &s, u, t);
    poly_scale_add(m, -1, u, m, MOD_3);

    blind(&ws, &s, r, hash_poly(&ws, m, NTRU_N), key_hash, u);
    poly_mul(&ws, u, h, r, MOD_Q);
    hash_message(&ws, m, padded_key_hash);
    const secret key = hash_squeeze_secret(&ws, NTRU_MESSAGE_BYTES);
    sampler_wipe(&s);
    for (unsigned bit = 0; bit < 8; bit++) {
        require_coefficient(&ws, m, LENGTH_AT + bit, NTRU_MESSAGE_BYTES >> bit & 1);
    }
    require_equal(&ws, t, u, MOD_Q);
    secret_output_or_zeros(&ws, ss, key, NTRU_MESSAGE_BYTES);
    return ops_end_with_verdict(&ws);
}
