/* Long numbers in the engine's registers. Part of numbers.h. */
#pragma once

#include "call/state.h"
#include "engine.h"
#include "ops/engine/waits.h"

/* A register has room for four numbers, its "parts". A look-up uses the vector unit, which reaches
 * only the first part. So a table with a secret index has one entry a register. */
#define NUMBERS_SECRET_WIDTH 3
#define TABLE_REGISTERS (1u << NUMBERS_SECRET_WIDTH)
#define NUMBERS_STACK_BYTES 256

_Static_assert(NUMBERS_PLAIN + TABLE_REGISTERS <= ENGINE_REGISTERS_NEEDED &&
                   NUMBERS_MOST_ENTRIES <= 4 * TABLE_REGISTERS,
               "the table does not fit");

INLINE unsigned register_of(number a) {
    return a < NUMBERS_PLAIN ? a : NUMBERS_PLAIN + (a - NUMBERS_PLAIN) % TABLE_REGISTERS;
}

INLINE unsigned part_of(number a) {
    return a < NUMBERS_PLAIN ? 0 : (a - NUMBERS_PLAIN) / TABLE_REGISTERS;
}

INLINE size_t numbers_space(size_t words, unsigned entries) {
    (void)entries;
    return words;
}

INLINE void load_limbs(number d, const void *limbs, size_t count) {
    engine_load(d, ENGINE_FORMAT_BITS, 16, ENGINE_PORT_CPU, count, 2 * count);
    link_send(limbs, 2 * count);
}

INLINE void number_load(const numbers *ws, number d, const uint32_t *words) {
    load_limbs(d, words, 2 * ws->m.words);
}

INLINE void number_set_one(const numbers *ws, number d) {
    static const uint32_t one = 1;
    (void)ws;
    load_limbs(d, &one, 2);
}

INLINE void number_store(const numbers *ws, uint32_t *words, number a) {
    const size_t count = ws->m.words;
    engine_store(a, ENGINE_FORMAT_BITS, 16, ENGINE_PORT_CPU, 2 * count, 4 * count);
    link_receive((uint8_t *)words, 4 * count);
}

INLINE void numbers_begin(const numbers *ws) {
    engine_ring(2 * ws->m.words, 1 << 16);
    number_load(ws, 0, ws->m.value);
    engine_montgomery_modulus(0);
}

INLINE int numbers_end(void) {
    const bool refused = ENGINE_STATUS_CAUSE(engine_wipe()) != ENGINE_CAUSE_NONE;
    call_body_ends(refused, 0);
    return -refused;
}

INLINE void number_multiply(const numbers *ws, number d, number a, number b) {
    (void)ws;
    await_room();
    engine_montgomery_multiply(register_of(d), a, register_of(b), part_of(d), part_of(b));
}

INLINE void number_square(const numbers *ws, number d, number a) { number_multiply(ws, d, a, a); }

/* This adds up all entries, each times 0 or 1, so that no register number depends on the index. */
INLINE void number_look_up(const numbers *ws, number d, unsigned width, uint32_t index) {
    (void)ws;
    const uint32_t factors = opaque(1u << index);
    engine_scale(d, NUMBERS_PLAIN, factors & 1, ENGINE_MODULUS_WORD);
    for (unsigned k = 1; k < 1u << width; k++) {
        engine_scale_add(d, NUMBERS_PLAIN + k, factors >> k & 1, d, ENGINE_MODULUS_WORD);
    }
}
