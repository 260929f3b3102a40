/* Long numbers modulo an odd m, for exponentiation. These need none of ops.h.
 *
 * m has `words` 32-bit words, lowest first, a multiple of 8; R is 2^(32 words). Numbers stay in the
 * engine at every offload level, and on the stack without an engine. Nothing here takes a time or
 * touches an address that depends on them.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "ops/common/compiler.h"
#include "ops/numbers/numbers_kernels.h"

/* Some intrinsics have a parameter `number`, which would shadow the type if they came after it. */
#ifdef ENGINE_UNITS_NEEDED
#include "engine.h"
#endif

/* A handle: one of NUMBERS_PLAIN numbers, or NUMBERS_PLAIN + k for entry k of a table. */
typedef unsigned number;
#define NUMBERS_PLAIN 3
#define NUMBERS_MOST_ENTRIES 32

typedef struct {
    long_modulus m;
    uint32_t *space;
} numbers;

/* The size of `space`, in words, for a call whose table has so many entries. The caller may use the
 * first `words` of them for what it loads and stores. */
INLINE size_t numbers_space(size_t words, unsigned entries);

/* numbers_end erases the engine and gives 0, or -1 if that refused a command. The caller then
 * erases `space`, and NUMBERS_STACK_BYTES of stack below it. */
INLINE void numbers_begin(const numbers *ws);
INLINE int numbers_end(void);

INLINE void number_load(const numbers *ws, number d, const uint32_t *words);
INLINE void number_set_one(const numbers *ws, number d);

/* The words are congruent to a. They are below m if a is a product with 1. */
INLINE void number_store(const numbers *ws, uint32_t *words, number a);

/* d = a b / R modulo m. One operand is a product or is below m, and a is no entry of the table. */
INLINE void number_multiply(const numbers *ws, number d, number a, number b);
INLINE void number_square(const numbers *ws, number d, number a);

/* d = entry `index`, which may be secret, of the first 2^width. width <= NUMBERS_SECRET_WIDTH. */
INLINE void number_look_up(const numbers *ws, number d, unsigned width, uint32_t index);

#ifdef ENGINE_UNITS_NEEDED
#include "ops/numbers/in_engine.h"
#else
#include "ops/numbers/in_ram.h"
#endif
