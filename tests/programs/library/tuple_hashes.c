/* Prints the cSHAKE or TupleHash of each case in the test's cases.h. */
#include <stdio.h>

#define RING_N 8
#define RING_Q 2
#define OPS_POLYS 1
#define OPS_COINS 4
#include "ops/tuple_hash.h"

enum { CSHAKE, TUPLE, TUPLE_XOF, LONGEST_OUTPUT = 400 };

typedef struct {
    const char *bytes;
    size_t length;
} string;

typedef struct {
    unsigned kind, function, length;
    string name, custom;
    unsigned count;
    string entries[4];
} hash_case;

#include "cases.h"

static void run(const hash_case *c, uint8_t *out) {
    workspace ws;
    ops_begin(&ws);
    if (c->kind == CSHAKE) {
        cshake_begin(&ws, c->function, c->name.bytes, c->name.length, c->custom.bytes,
                     c->custom.length);
        hash_absorb(&ws, (const uint8_t *)c->entries[0].bytes, c->entries[0].length);
    } else {
        if (c->custom.length) {
            tuple_begin_customised(&ws, c->function, c->custom.bytes, c->custom.length);
        } else {
            tuple_begin(&ws, c->function);
        }
        for (unsigned i = 0; i < c->count; i++) {
            tuple_add(&ws, c->entries[i].bytes, c->entries[i].length);
        }
        tuple_end(&ws, c->kind == TUPLE ? c->length : TUPLE_ENDLESS);
    }
    hash_squeeze(&ws, out, c->length);
    if (ops_end(&ws)) {
        puts("refused");
    }
}

int main(void) {
    static const char digits[] = "0123456789abcdef";
    static uint8_t out[LONGEST_OUTPUT];
    for (const hash_case *c = cases; c != cases + sizeof cases / sizeof *cases; c++) {
        run(c, out);
        for (unsigned i = 0; i < c->length; i++) {
            /* printf would take longer than the hashes. */
            putchar(digits[out[i] >> 4]);
            putchar(digits[out[i] & 15]);
        }
        putchar('\n');
    }
    return 0;
}
