/* Long numbers as arrays on the stack. Part of numbers.h. */
#pragma once

#include <string.h>

#include "call/state.h"

#define NUMBERS_SECRET_WIDTH 5
#define NUMBERS_STACK_BYTES 512

/* The space begins with room for a product of twice the length. The caller's words share that. */
INLINE size_t numbers_space(size_t words, unsigned entries) {
    return (2 + NUMBERS_PLAIN + entries) * words;
}

INLINE uint32_t *words_of(const numbers *ws, number a) { return ws->space + (2 + a) * ws->m.words; }

INLINE void numbers_begin(const numbers *ws) { (void)ws; }

INLINE int numbers_end(void) {
    call_body_ends(false, 0);
    return 0;
}

INLINE void number_load(const numbers *ws, number d, const uint32_t *words) {
    memcpy(words_of(ws, d), words, 4 * ws->m.words);
}

INLINE void number_set_one(const numbers *ws, number d) {
    memset(words_of(ws, d), 0, 4 * ws->m.words);
    words_of(ws, d)[0] = 1;
}

INLINE void number_store(const numbers *ws, uint32_t *words, number a) {
    memcpy(words, words_of(ws, a), 4 * ws->m.words);
    long_reduce_once(words, 0, &ws->m);
}

INLINE void number_multiply(const numbers *ws, number d, number a, number b) {
    soft_long_multiply(ws->space, words_of(ws, a), words_of(ws, b), ws->m.words);
    soft_long_reduce(words_of(ws, d), ws->space, &ws->m);
}

INLINE void number_square(const numbers *ws, number d, number a) {
    soft_long_square(ws->space, words_of(ws, a), ws->m.words);
    soft_long_reduce(words_of(ws, d), ws->space, &ws->m);
}

INLINE void number_look_up(const numbers *ws, number d, unsigned width, uint32_t index) {
    soft_long_look_up(words_of(ws, d), words_of(ws, NUMBERS_PLAIN), ws->m.words, 1u << width,
                      index);
}
