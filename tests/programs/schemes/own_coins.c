/* Stands in for apps/operation.c: encapsulation gets its coins from the firmware's own randombytes.
 * With LEAK, that looks up a table by a secret. */
#include <string.h>

#include "apps/operation.h"
#include "platforms/platform.h"
#include "random/random.h"

static const uint8_t *coins;

int randombytes(uint8_t *out, size_t length) {
#ifdef LEAK
    volatile uint8_t table[4096];
    table[coins[0]] = coins[1] | 1;
    (void)table[0];
#endif
    memcpy(out, coins, length);
    return 0;
}

operation_result run_directly(const operation *op, buffer *b, coin_source source) {
    (void)source;
    operation_result result = {0};
    coins = b[op->coins].bytes;
    result.status = platform_measure(b[KEM_CT].bytes, b[KEM_SS].bytes, b[KEM_PK].bytes,
                                     op->function, &result.cycles);
    return result;
}
