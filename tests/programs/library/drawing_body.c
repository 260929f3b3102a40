/* A scheme's body that draws random bytes while it absorbs, and again while it squeezes and has a
 * receive open. It hashes its input and the first draw, and then gives both draws. */
#define KEMSOC_IN_CALL 1
#include <string.h>

#include "call/guard.h"

#define RING_N 64
#define RING_Q 2048
#define OPS_POLYS 1
#define OPS_COINS 400
#define OPS_HASHES (USES_KECCAK | USES_SHA512)
#define OPS_RUNS_AHEAD 1
#include "ops/ops.h"

#define SQUEEZED 300
#define SQUEEZED_FIRST 21
/* The number after the sponges' only draws, and any greater one stands for SHA-512. */
#define NO_HASH (ENGINE_HASH_SHAKE256 + 1)

static int body(uint8_t *out, size_t drawn, const uint8_t *in, size_t length, unsigned function) {
    workspace ws;
    ops_begin(&ws);
    if (function == NO_HASH) {
        memset(out, 0, SQUEEZED);
        memcpy(out + SQUEEZED, coins_take(&ws, drawn), drawn);
        memcpy(out + SQUEEZED + drawn, coins_take(&ws, drawn), drawn);
        return ops_end(&ws);
    }
    hash_begin(&ws, function);
    hash_absorb(&ws, in, length);
    memcpy(out + SQUEEZED, coins_take(&ws, drawn), drawn);
    hash_absorb(&ws, out + SQUEEZED, drawn);
    hash_squeeze(&ws, out, SQUEEZED_FIRST);
    memcpy(out + SQUEEZED + drawn, coins_take(&ws, drawn), drawn);
    hash_squeeze(&ws, out + SQUEEZED_FIRST, SQUEEZED - SQUEEZED_FIRST);
    return ops_end(&ws);
}

int draw_while_hashing(uint8_t *out, size_t drawn, const uint8_t *in, size_t length,
                       unsigned function) {
    function = function <= NO_HASH ? function : ENGINE_HASH_SHA512;
    return call_run(out, (void *)drawn, in, (void *)length, function, CALL_BODY(body),
                    SQUEEZED + 2 * drawn, 0);
}
