/* Four ways to raise BASE to a power. POWER is 1 at first, and both are in Montgomery's form.
 * Each method returns the number that holds its result. */
#pragma once

#include "ops/numbers.h"

enum { POWER, BASE, SPARE, TABLE };
_Static_assert(TABLE == NUMBERS_PLAIN, "the table follows the plain numbers");

/* A big-endian exponent that ends just before `end`. Its lowest `bits` bits count, and a window
 * has at most `width` of them. */
typedef struct {
    const uint8_t *end;
    size_t bits;
    unsigned width;
} exponent_view;

typedef number method(const numbers *ws, exponent_view e);

INLINE uint32_t bit_at(exponent_view e, size_t place) {
    return *(e.end - 1 - place / 8) >> place % 8 & 1;
}

/* Bits `low` to `high` - 1. */
INLINE uint32_t window_at(exponent_view e, size_t low, size_t high) {
    uint32_t window = 0;
    while (high > low) {
        window = window << 1 | bit_at(e, --high);
    }
    return window;
}

/* The variable-time methods take an exponent whose top bit is set, or one with no bits. */
static number left_to_right(const numbers *ws, exponent_view e) {
    if (e.bits <= 1) {
        return e.bits ? BASE : POWER;
    }
    number so_far = BASE;
    for (size_t place = e.bits - 1; place-- > 0; so_far = POWER) {
        number_square(ws, POWER, so_far);
        if (bit_at(e, place)) {
            number_multiply(ws, POWER, POWER, BASE);
        }
    }
    return POWER;
}

static number right_to_left(const numbers *ws, exponent_view e) {
    for (size_t place = 0; place < e.bits; place++) {
        if (place > 0) {
            number_square(ws, BASE, BASE);
        }
        if (bit_at(e, place)) {
            number_multiply(ws, POWER, POWER, BASE);
        }
    }
    return POWER;
}

/* Entry k of the table is BASE^(2k + 1), and every window begins and ends with a one. */
static number sliding_window(const numbers *ws, exponent_view e) {
    number_multiply(ws, TABLE, POWER, BASE);
    number_square(ws, SPARE, BASE);
    for (unsigned k = 1; k < 1u << (e.width - 1); k++) {
        number_multiply(ws, TABLE + k, SPARE, TABLE + k - 1);
    }
    for (size_t high = e.bits, low; high > 0; high = low) {
        if (!bit_at(e, high - 1)) {
            number_square(ws, POWER, POWER);
            low = high - 1;
            continue;
        }
        for (low = high > e.width ? high - e.width : 0; !bit_at(e, low);) {
            low++;
        }
        for (size_t place = low; place < high && high < e.bits; place++) {
            number_square(ws, POWER, POWER);
        }
        number_multiply(ws, POWER, POWER, TABLE + window_at(e, low, high) / 2);
    }
    return POWER;
}

/* Entry k of the table is BASE^k. Only the look-ups see the exponent's bits, and they hide them. */
static number fixed_window(const numbers *ws, exponent_view e) {
    number_multiply(ws, TABLE, POWER, POWER);
    for (unsigned k = 1; k < 1u << e.width; k++) {
        number_multiply(ws, TABLE + k, BASE, TABLE + k - 1);
    }
    size_t low = 0;
    while (low + e.width < e.bits) {
        low += e.width;
    }
    number_look_up(ws, POWER, e.width, window_at(e, low, e.bits));
    for (; low > 0; low -= e.width) {
        for (unsigned done = 0; done < e.width; done++) {
            number_square(ws, POWER, POWER);
        }
        number_look_up(ws, SPARE, e.width, window_at(e, low - e.width, low));
        number_multiply(ws, POWER, POWER, SPARE);
    }
    return POWER;
}
