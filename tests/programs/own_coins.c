/* Stands in for apps/exchange.c: encapsulation gets its coins from the firmware's own randombytes.
 * With LEAK, that looks up a table by a secret. */
#include <string.h>

#include "apps/exchange.h"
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

exchange_result exchange_run(const kem_scheme *scheme, unsigned operation,
                             const exchange_buffers *b, bool draw) {
    (void)draw;
    exchange_result result = {0};
    coins = b->coins[operation];
    result.status =
        platform_measure(b->ct, b->ss, b->pk, (void (*)(void))scheme->enc, &result.cycles);
    return result;
}
