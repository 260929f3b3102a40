/* NTRUEncrypt SVES, of IEEE 1363.1 and EESS #1, with the keys of the NTRU Open Source library. */
#include <string.h>

#include "api.h"
#include "parameters.h"

#include "ops/ops.h"
#include "ops/placing.h"
#include "ops/trits.h"
#include "seed.h"

#define F_BYTES (SVES_LISTS_F ? FIELD_BYTES(2 * SVES_D, LOG_Q) : TRIT_BYTES(RING_N))
_Static_assert(CRYPTO_PUBLICKEYBYTES == KEY_F && CRYPTO_SECRETKEYBYTES == KEY_F + F_BYTES &&
                   CRYPTO_CIPHERTEXTBYTES == PACKED_BYTES,
               "family.py and this layout disagree");
_Static_assert(8 * PADDED_BYTES <= RING_N / 2 * 3, "the longest message must fit the ring");

/* How the standard's index generator places the ones and minus ones of a ternary polynomial. */
#define INDICES(count, width_, ones, minus_ones)                                                   \
    ((placing){.positions = RING_N,                                                                \
               .candidates = (count),                                                              \
               .share = (1 << (width_)) / RING_N,                                                  \
               .plus = (ones),                                                                     \
               .minus = (minus_ones),                                                              \
               .width = (width_),                                                                  \
               .big_endian = true,                                                                 \
               .modulo = true})
#define F_OR_R INDICES(SVES_CANDIDATES, SVES_INDEX_BITS, SVES_D, SVES_D)
#define G INDICES(SVES_G_CANDIDATES, SVES_INDEX_BITS, SVES_DG + 1, SVES_DG)
#define STORED_F INDICES(2 * SVES_D, LOG_Q, SVES_D, SVES_D)

static const uint8_t oid[OID_BYTES] = {SVES_OID >> 16, SVES_OID >> 8 & 0xff, SVES_OID & 0xff};

OPERATION bool has_header(const uint8_t *key, uint8_t tag) {
    return key[0] == tag && key[1] == OID_BYTES && key[KEY_OID] == oid[0] &&
           key[KEY_OID + 1] == oid[1] && key[KEY_OID + 2] == oid[2];
}

OPERATION void encode_key(uint8_t *key, uint8_t tag, poly h) {
    key[0] = tag;
    key[1] = OID_BYTES;
    memcpy(key + KEY_OID, oid, OID_BYTES);
    poly_pack_be(key + KEY_H, h, LOG_Q, RING_N);
}

OPERATION void decode(poly d, const uint8_t *in) {
    poly_unpack_be(d, in, PACKED_BYTES, LOG_Q, RING_N);
}

OPERATION void embed(poly d, const uint8_t *padded) {
    poly_unpack_octals(d, padded, PADDED_BYTES, RING_N - 1);
}

OPERATION void embed_message(poly d, const uint8_t *salt, const uint8_t *m, size_t length) {
    _Alignas(4) uint8_t padded[PADDED_ROOM];
    wipe_words(padded, sizeof padded);
    memcpy(padded, salt, SVES_SALT_BYTES);
    padded[PADDED_LENGTH] = (uint8_t)length;
    if (length > 0) {
        memcpy(padded + PADDED_MESSAGE, m, length);
    }
    embed(d, padded);
    wipe_words(padded, sizeof padded);
}

OPERATION void begin_random_stream(workspace *ws) {
    hash_begin(ws, SVES_STREAM);
    hash_absorb(ws, coins_take(ws, OPS_COINS), OPS_COINS);
}

/* d = Mask(t), a ternary polynomial from the hash of t modulo 4. */
OPERATION void make_mask(workspace *ws, poly d, poly t) {
    hash_begin(ws, SVES_STREAM);
    hash_absorb_packed_be(ws, t, 2, RING_N);
    hash_sample_sifted(ws, d, SVES_MASK_BYTES);
}

/* The weight test: 1 if each of -1, 0 and 1 occurs at least d times, else 0. */
OPERATION uint32_t is_balanced(poly a) {
    const sign_counts n = poly_count_signs(a);
    const uint32_t zeros = RING_N - n.plus - n.minus;
    return ~((n.plus - SVES_D) | (n.minus - SVES_D) | (zeros - SVES_D)) >> 31;
}

OPERATION uint32_t weight_of(poly a) {
    const sign_counts n = poly_count_signs(a);
    return n.plus + n.minus;
}

OPERATION int finish(workspace *ws, int status) {
    return ops_end(ws) ? CRYPTO_ENGINE_REFUSED : status;
}

/* Draws F, and writes it as the secret key holds it. */
OPERATION void draw_f(workspace *ws, poly f, uint8_t *out) {
    begin_random_stream(ws);
    if (SVES_LISTS_F) {
        hash_distinct(ws, f, F_OR_R);
        poly_pack_be(out, f, LOG_Q, 2 * SVES_D);
        poly_scatter(ws, f, out, STORED_F);
    } else {
        hash_scatter(ws, f, F_OR_R);
        poly_pack_trits(out, f, RING_N);
    }
}

/* Sets v = 1/f modulo 2 and e = 1 - fv, and returns whether e is even, as it is if f has an
 * inverse. poly_invert works modulo Phi, so fv is off by a multiple of Phi. Since f(1) = 1 makes
 * f Phi = Phi, taking that multiple from v takes it from fv too. */
OPERATION bool invert_mod_2(workspace *ws, poly v, poly e, poly f, poly room) {
    poly_invert(ws, v, f, MOD_2);
    poly_mul(ws, room, f, v, MOD_Q);
    poly_mod_phi(e, room, MOD_Q);
    poly_scale_add(room, -1, room, e, MOD_Q);
    poly_scale_add(v, 1, room, v, MOD_Q);
    poly_scale(e, -1, e, MOD_Q);
    poly_add_term(e, 0, 1);

    poly_scale(room, RING_Q / 2, e, MOD_Q);
    poly_scale(room, 1, room, MOD_3);
    return weight_of(room) == 0;
}

/* a = a(1 + e) */
OPERATION void correct(workspace *ws, poly a, poly e, poly room) {
    poly_mul(ws, room, a, e, MOD_Q);
    poly_scale_add(a, 1, room, a, MOD_Q);
}

int crypto_encrypt_keypair(uint8_t *pk, uint8_t *sk) {
    workspace ws;
    ops_begin(&ws);
    const poly f = poly_new(&ws), g = poly_new(&ws), v = poly_new(&ws), e = poly_new(&ws);
    const poly room = poly_new(&ws);

    bool is_sound = false;
    for (unsigned attempt = 0; !is_sound && attempt < SVES_KEYGEN_ATTEMPTS; attempt++) {
        draw_f(&ws, f, sk + KEY_F);
        begin_random_stream(&ws);
        hash_scatter(&ws, g, G);
        is_sound = weight_of(f) + weight_of(g) == 2 * SVES_D + 2 * SVES_DG + 1;
        poly_scale(f, 3, f, MOD_Q);
        poly_add_term(f, 0, 1);
        is_sound &= invert_mod_2(&ws, v, e, f, room);
    }
    if (!is_sound) {
        memset(sk, 0, CRYPTO_SECRETKEYBYTES);
        return finish(&ws, CRYPTO_FAILED);
    }

    /* e^12 = 0 modulo q, so 1/f = v / (1 - e) = v(1 + e)(1 + e^2)(1 + e^4 + e^8). */
    const poly h = f, square = g;
    poly_mul(&ws, h, v, g, MOD_Q);
    correct(&ws, h, e, room);
    poly_mul(&ws, square, e, e, MOD_Q);
    correct(&ws, h, square, room);
    poly_mul(&ws, e, square, square, MOD_Q);
    poly_mul(&ws, square, e, e, MOD_Q);
    poly_scale_add(e, 1, square, e, MOD_Q);
    correct(&ws, h, e, room);
    poly_scale(h, 3, h, MOD_Q);

    encode_key(pk, PUBLIC_KEY_TAG, h);
    encode_key(sk, SECRET_KEY_TAG, h);
    return finish(&ws, 0);
}

int crypto_encrypt(uint8_t *c, unsigned long long *clen, const uint8_t *m, const uint8_t *pk,
                   size_t length) {
    const bool is_too_long = length > CRYPTO_MAX_MESSAGEBYTES;
    if (__builtin_expect(is_too_long || !has_header(pk, PUBLIC_KEY_TAG), 0)) {
        *clen = 0;
        return is_too_long ? CRYPTO_MESSAGE_TOO_LONG : CRYPTO_INVALID_PUBLIC_KEY;
    }

    workspace ws;
    ops_begin(&ws);
    const poly r = poly_new(&ws), h = poly_new(&ws), t = poly_new(&ws), masked = poly_new(&ws);

    for (unsigned attempt = 0; attempt < SVES_ENCRYPT_ATTEMPTS; attempt++) {
        /* r comes from the OID, the message, the salt and the start of h. */
        const uint8_t *salt = coins_take(&ws, SVES_SALT_BYTES);
        hash_begin(&ws, SVES_STREAM);
        hash_absorb_short(&ws, oid, OID_BYTES);
        if (length > 0) {
            hash_absorb(&ws, m, length);
        }
        hash_absorb_short(&ws, salt, SVES_SALT_BYTES);
        hash_absorb_short(&ws, pk + KEY_H, SVES_SALT_BYTES);
        hash_scatter(&ws, r, F_OR_R);

        /* t = r h */
        decode(h, pk + KEY_H);
        poly_mul(&ws, t, h, r, MOD_Q);

        /* The masked message is the padded one plus Mask(t), modulo 3. The ciphertext adds t. */
        const poly mask = r;
        embed_message(masked, salt, m, length);
        make_mask(&ws, mask, t);
        poly_scale_add(masked, 1, mask, masked, MOD_3);
        poly_scale_add(t, 1, masked, t, MOD_Q);
        ops_only_public_bytes_follow(&ws);
        if (is_balanced(masked)) {
            poly_pack_be(c, t, LOG_Q, RING_N);
            *clen = CRYPTO_CIPHERTEXTBYTES;
            return finish(&ws, 0);
        }
    }
    /* So many salts fail only under a key whose mask does not vary with them, such as h = 0. */
    *clen = 0;
    return finish(&ws, CRYPTO_INVALID_PUBLIC_KEY);
}

int crypto_encrypt_open(uint8_t *m, unsigned long long *mlen, const uint8_t *c, const uint8_t *sk,
                        size_t clen) {
    /* Anyone can see these faults, so they need not take the time of the others. */
    const bool has_key = has_header(sk, SECRET_KEY_TAG);
    if (!has_key || clen != PACKED_BYTES || c[PACKED_BYTES - 1] % (1 << SPARE_BITS) != 0) {
        memset(m, 0, CRYPTO_MAX_MESSAGEBYTES);
        *mlen = 0;
        return has_key ? CRYPTO_FAILED : CRYPTO_INVALID_SECRET_KEY;
    }

    workspace ws;
    padded_seed seed;
    _Alignas(4) uint8_t padded[PADDED_ROOM];
    ops_begin(&ws);
    const poly r = poly_new(&ws), t = poly_new(&ws), masked = poly_new(&ws);
    const poly message = poly_new(&ws), h = poly_new(&ws);

    /* The masked message is c(1 + 3F), centred. */
    const poly secret_key = r, mask = r;
    if (SVES_LISTS_F) {
        poly_scatter(&ws, secret_key, sk + KEY_F, STORED_F);
    } else {
        poly_unpack_trits(secret_key, sk + KEY_F, RING_N);
    }
    decode(t, c);
    poly_mul(&ws, masked, t, secret_key, MOD_Q);
    poly_scale_add(masked, 3, masked, t, MOD_Q);
    poly_scale(masked, 1, masked, MOD_3);

    /* Check 1 is the weight test. */
    uint32_t accepted = is_balanced(masked);

    /* t is c less the masked message, and gives the mask. */
    poly_scale_add(t, -1, masked, t, MOD_Q);
    make_mask(&ws, mask, t);
    poly_scale_add(message, -1, mask, masked, MOD_3);
    poly_pack_octals(padded, PADDED_BYTES, message);

    /* r comes from the message and the salt, as in encryption. */
    lay_out_seed(&seed, padded, sk);
    hash_begin(&ws, SVES_STREAM_IN_BLOCKS);
    hash_absorb(&ws, (const uint8_t *)&seed, sizeof seed);
    hash_scatter(&ws, r, F_OR_R);
    wipe_words(&seed, sizeof seed);

    /* Check 2: the bytes embed to the same polynomial again only if it has no digit pair 2, 2, a
     * length in range, and zeros behind the message. */
    const poly again = masked;
    embed(again, padded);
    poly_scale_add(message, -1, again, message, MOD_3);
    require_bounded(&ws, message, 0);

    /* Check 3: r h = t. */
    decode(h, sk + KEY_H);
    poly_mul(&ws, again, h, r, MOD_Q);
    require_equal(&ws, again, t, MOD_Q);
    accepted &= reveal_verdict(&ws);

    const uint32_t kept = mask_of(accepted);
    for (size_t i = 0; i < CRYPTO_MAX_MESSAGEBYTES; i++) {
        m[i] = padded[PADDED_MESSAGE + i] & kept;
    }
    *mlen = padded[PADDED_LENGTH] & kept;
    wipe_words(padded, sizeof padded);
    return finish(&ws, CRYPTO_FAILED & ~kept);
}
