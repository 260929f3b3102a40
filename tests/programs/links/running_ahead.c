/* A scheme's body that runs ahead of its transfers. It asks for more outputs, and for more bytes,
 * than the engine can hold, at every alignment and between canaries. */
#include <stdio.h>
#include <string.h>

#include "apps/mailbox.h"
#include "call/guard.h"
#include "platforms/platform.h"

#define RING_N 1024
#define RING_Q 2048
#define OPS_POLYS 1
#define OPS_COINS 4
#define OPS_RUNS_AHEAD 1
#include "ops/ops.h"

#define CANARY 0x5A

/* The outputs follow each other in `out`, with a canary behind each. A length of 0 ends the list.
 */
MAILBOX uint32_t lengths[64];
MAILBOX uint8_t out[8192], copy[8192], abandoned[64], digest[32];

static int return_early(void) {
    workspace ws;
    ops_begin(&ws);
    hash_begin(&ws, ENGINE_HASH_SHAKE128);
    hash_squeeze(&ws, abandoned, sizeof abandoned);
    return 0;
}

/* The outputs are pieces of one stream. `digest` gets the hash of `out`, which is sent back while
 * the last of them are still on their way. */
static int squeeze_all(void) {
    workspace ws;
    ops_begin(&ws);
    const poly bytes = poly_new(&ws);
    hash_begin(&ws, ENGINE_HASH_SHAKE128);
    size_t at = 0;
    for (unsigned i = 0; lengths[i] != 0; at += lengths[i++] + 1) {
        if (i % 2 && lengths[i] <= RING_N) {
            engine_load(bytes, ENGINE_FORMAT_BITS, 8, ENGINE_PORT_HASH, lengths[i], lengths[i]);
            store_twice(out + at, copy + at, lengths[i], bytes, ENGINE_FORMAT_BITS, 8, lengths[i]);
        } else {
            hash_squeeze(&ws, out + at, lengths[i]);
        }
    }
    hash_begin(&ws, ENGINE_HASH_SHA3_256);
    hash_absorb(&ws, out, at);
    hash_squeeze(&ws, digest, sizeof digest);
    return ops_end(&ws);
}

static uint32_t sum_of(const volatile uint8_t *bytes, size_t length) {
    uint32_t sum = 0;
    while (length--) {
        sum += *bytes++;
    }
    return sum;
}

int main(void) {
    call_run(NULL, NULL, NULL, NULL, 0, CALL_BODY(return_early), 0, 0);
    memset(abandoned, CANARY, sizeof abandoned);
    memset(out, CANARY, sizeof out);
    memset(copy, CANARY, sizeof copy);
    /* The outputs are then in the cache, and must not be read from there afterwards. */
    sum_of(out, 2048);
    sum_of(digest, sizeof digest);
    const int status = call_run(NULL, NULL, NULL, NULL, 0, CALL_BODY(squeeze_all), 0, 0);
    /* This would be held back if the call had left the engine wiping. */
    engine_identify(ENGINE_PROPERTY_MAGIC);
    printf("%d %lu %lu\n", status, sum_of(out, 2048), sum_of(digest, sizeof digest));
    return 0;
}
