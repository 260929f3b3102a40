#include "apps/exchange.h"

#include "platforms/platform.h"
#include "random/random.h"

typedef void (*any_function)(void);

exchange_result exchange_run(const kem_scheme *scheme, unsigned operation,
                             const exchange_buffers *b, bool draw) {
    exchange_result result = {0};
    if (operation == DECAPS) {
        result.status = platform_measure(b->decapsulated, b->ct, b->sk, (any_function)scheme->dec,
                                         &result.cycles);
        return result;
    }

    size_t length = 0;
    const uint64_t start = platform_cycles();
    for (const uint16_t *request = operation == KEYGEN ? scheme->keypair_draws : scheme->enc_draws;
         *request != 0; length += *request++) {
        if (draw) {
            randombytes(b->coins[operation] + length, *request);
        }
    }
    result.random_cycles = draw ? platform_cycles() - start : 0;
    random_supply(b->coins[operation], length);

    result.status =
        operation == KEYGEN
            ? platform_measure(b->pk, b->sk, NULL, (any_function)scheme->keypair, &result.cycles)
            : platform_measure(b->ct, b->ss, b->pk, (any_function)scheme->enc, &result.cycles);
    return result;
}
