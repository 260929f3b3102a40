/* Pick, Blind and Mask. Part of kem.c.
 *
 * All three sample by rejection, so their time and their addresses depend on secrets by definition.
 * They build a polynomial as one byte a coefficient, which poly_sample_mod3 then takes.
 */
#pragma once

#include "generator.h"
#include "ops/hash_chain.h"

/* A 64-bit number gives six 10-bit fields, each the index of a coefficient. */
#define FIELDS 6
#define FIELD_VALUES 1024
#define LINK_DRAWS 8
/* Covers any function here with what it calls at the level `full`. */
#define SAMPLER_STACK_BYTES 192

typedef struct {
    union {
        uint8_t digits[FIELD_VALUES];
        uint32_t words[FIELD_VALUES / 4];
    };
    chain_link link;
    unsigned link_draws_used;
} sampler;

_Static_assert(NTRU_N + 16 <= FIELD_VALUES, "Mask may overshoot by a word's digits");

OPERATION void sampler_wipe(sampler *s) {
    wipe_words(s, sizeof *s);
    wipe_stack(SAMPLER_STACK_BYTES);
    /* A sampler calls the generator, which wipes its own frames. */
    call_reaches(SAMPLER_STACK_BYTES + GENERATOR_STACK_BYTES + WIPE_STACK_FRAME_BYTES);
}

/* Up to a whole byte of the secret key. */
OPERATION void clear_digits(sampler *s) { wipe_words(s->digits, 5 * TRIT_BYTES(NTRU_N)); }

/* Field i at the top of a word, where one comparison tells whether it is in range. */
OPERATION uint32_t raised_field(draw number, unsigned i) {
    const unsigned end = 10 * (i + 1);
    return end <= 32   ? number.low << (32 - end)
           : end <= 42 ? number.high << (64 - end) | number.low >> (end - 32)
                       : number.high << (64 - end);
}

OPERATION uint32_t field(draw number, unsigned i) { return raised_field(number, i) >> 22; }

/* Give `left` more of the first `length` digits this value, and drop the rest of the last draw. */
OUT_OF_LINE void pick_digits(uint8_t *digits, unsigned length, unsigned left, uint8_t value) {
    const uint32_t limit = length << 22;
    for (;; generator_refill()) {
        const draw *next = generator.ready + generator.next;
        for (const draw *end = generator.ready + generator.end; next != end;) {
            const draw number = *next++;
#pragma GCC unroll 6
            for (unsigned i = 0; i < FIELDS; i++) {
                /* Five in six fall outside the padding, and a taken branch costs three cycles. */
                if (__builtin_expect(raised_field(number, i) < limit, 0) &&
                    digits[field(number, i)] == 0) {
                    digits[field(number, i)] = value;
                    if (--left == 0) {
                        generator.next = next - generator.ready;
                        return;
                    }
                }
            }
        }
        generator.next = generator.end;
    }
}

/* Pick: among `length` zeros, `ones` become 1 and as many become -1. */
OPERATION void pick(uint8_t *digits, unsigned length, unsigned ones) {
    pick_digits(digits, length, ones, 1);
    pick_digits(digits, length, ones, 2);
}

OUT_OF_LINE void next_link(workspace *ws, sampler *s) { hash_chain_next(ws, &s->link); }

/* Set the digits that whole numbers of the chain name, until `left` or more have become 1. */
OUT_OF_LINE void blind_digits(workspace *ws, sampler *s, int left) {
    const uint32_t *const first = s->link.words, *next = first + 2 * s->link_draws_used;
    hash_chain_begin(ws, &s->link);
    do {
        if (__builtin_expect(next == first + 2 * LINK_DRAWS, 0)) {
            next_link(ws, s);
            next = first;
        }
        const draw number = {next[0], next[1]};
        next += 2;
        left -= FIELDS;
#pragma GCC unroll 6
        for (unsigned i = 0; i < FIELDS; i++) {
            left += s->digits[field(number, i)];
            s->digits[field(number, i)] = 1;
        }
    } while (left > 0);
    hash_chain_end(ws);
    s->link_draws_used = (next - first) / 2;
}

/* Fields beyond the polynomial find their digit taken, which spares a test for each. */
OPERATION void blind_prepare(sampler *s) {
    clear_digits(s);
    s->words[NTRU_N / 4] = 0x01010101u << 8 * (NTRU_N % 4);
#pragma GCC unroll 4
    for (unsigned i = NTRU_N / 4 + 1; i < FIELD_VALUES / 4; i++) {
        s->words[i] = 0x01010101;
    }
}

/* r = 3 Blind(the two digests). `plus` is overwritten. */
OPERATION void blind(workspace *ws, sampler *s, poly r, secret first, secret second, poly plus) {
    hash_begin(ws, ENGINE_HASH_SHA512);
    hash_absorb_secret(ws, first, DIGEST_BYTES);
    hash_absorb_secret(ws, second, DIGEST_BYTES);
    blind_prepare(s);
    hash_squeeze(ws, s->link.bytes, DIGEST_BYTES);
    s->link_draws_used = 0;

    /* The digits only tell what is taken. Those taken in the first pass are 1, the others -1. */
    blind_digits(ws, s, NTRU_D + 1);
    poly_sample_mod3(plus, s->digits, NTRU_N);
    blind_digits(ws, s, NTRU_D);
    poly_sample_mod3(r, s->digits, NTRU_N);
    poly_scale_add(r, -2, plus, r, MOD_WORD);
    poly_scale(r, -3, r, MOD_WORD);
}

/* Keep the two-bit groups of the chain that are not 3. A 3 is written too, and then overwritten. */
OUT_OF_LINE void mask_digits(workspace *ws, sampler *s) {
    uint8_t *out = s->digits;
    hash_chain_begin(ws, &s->link);
    while (out < s->digits + NTRU_N) {
        next_link(ws, s);
        const uint32_t *next = s->link.words;
        do {
            const uint32_t word = *next++;
#pragma GCC unroll 16
            for (unsigned shift = 0; shift < 32; shift += 2) {
                *out = word >> shift & 3;
                out += *out < 3;
            }
        } while (next != s->link.words + 16 && out < s->digits + NTRU_N);
    }
    hash_chain_end(ws);
}

/* d = Mask(t). */
OPERATION void mask(workspace *ws, sampler *s, poly d, poly t) {
    /* t is hashed with its coefficients in [0, q). */
    poly_affine(d, 1, t, -RING_Q / 2, MOD_Q);
    poly_affine(d, 1, d, RING_Q / 2, MOD_WORD);
    hash_begin(ws, ENGINE_HASH_SHA512);
    hash_absorb_packed(ws, d, 16, NTRU_N);
    hash_squeeze(ws, s->link.bytes, DIGEST_BYTES);
    mask_digits(ws, s);
    poly_sample_mod3(d, s->digits, NTRU_N);
    poly_affine(d, 1, d, -1, MOD_3);
}
