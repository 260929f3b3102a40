/* The encoding of hints, from FIPS 204, section 7.1. A hint that is encoded is public.
 *
 * The first omega bytes list the places of the ones, polynomial after polynomial, and then zeros.
 * The last k bytes give the length of that list at the end of each polynomial.
 */
#pragma once

#include "parameters.h"

/* The product shifts a de Bruijn sequence, whose top five bits then tell how far. */
static inline unsigned place_of_lowest_one(uint32_t word) {
    static const uint8_t shifts[32] = {0,  1,  28, 2,  29, 14, 24, 3,  30, 22, 20,
                                       15, 25, 17, 4,  8,  31, 27, 13, 23, 21, 19,
                                       16, 7,  26, 12, 18, 6,  11, 5,  10, 9};
    return shifts[(word & -word) * 0x077cb531 >> 27];
}

/* Algorithm 20, HintBitPack, for a hint of at most omega ones. */
static inline void hint_bit_pack(uint8_t *out, const hint_bits h[K]) {
    unsigned count = 0;
    for (unsigned i = 0; i < K; i++) {
        for (unsigned first = 0; first < RING_N; first += 32) {
            for (uint32_t word = h[i].words[first / 32]; word != 0; word &= word - 1) {
                out[count++] = first + place_of_lowest_one(word);
            }
        }
        out[OMEGA + i] = count;
    }
    while (count < OMEGA) {
        out[count++] = 0;
    }
}

/* Algorithm 21, HintBitUnpack. It takes only what hint_bit_pack can write, so that nobody can make
 * a second signature out of a first. */
static inline bool hint_bit_unpack(hint_bits h[K], const uint8_t *in) {
    unsigned count = 0;
    wipe_words(h, K * sizeof *h);
    for (unsigned i = 0; i < K; i++) {
        const unsigned end = in[OMEGA + i];
        if (end < count || end > OMEGA) {
            return false;
        }
        for (int previous = -1; count < end; count++) {
            const int place = in[count];
            if (place <= previous) {
                return false;
            }
            h[i].words[place / 32] |= 1u << place % 32;
            previous = place;
        }
    }
    for (; count < OMEGA; count++) {
        if (in[count] != 0) {
            return false;
        }
    }
    return true;
}
