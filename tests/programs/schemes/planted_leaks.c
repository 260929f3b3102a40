/* Stands in for apps/operation.c: decapsulation does nothing but leak, in the way that is defined.
 */
#include "api.h"
#include "apps/operation.h"
#include "engine.h"
#include "platforms/platform.h"

volatile uint8_t table[256];

static int leak(const uint8_t *sk) {
#if defined(BRANCH)
    for (unsigned i = 0; i < 16; i++) {
        if (sk[i] & 1) {
            table[0] = 1;
        }
    }
#elif defined(LOOKUP)
    (void)table[sk[0] ^ sk[1]];
#else
    engine_ring(64, 2048);
    for (unsigned i = 0; i < 8; i++) {
        engine_shift(2, sk[i] & 1);
    }
    engine_sync();
#endif
    return 0;
}

operation_result run_directly(const operation *op, buffer *b, coin_source source) {
    (void)op, (void)source;
    operation_result result = {0};
    result.status =
        platform_measure(b[KEM_SK].bytes, NULL, NULL, (void (*)(void))leak, &result.cycles);
    return result;
}
