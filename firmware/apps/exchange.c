#include "apps/exchange.h"

#include "platforms/platform.h"
#include "random/known_answer.h"

typedef void (*any_function)(void);

/* Lay out the coins, with the first request made 1 + `retries` times, and return their length. */
static size_t make_coins(const uint16_t *request, unsigned retries, uint8_t *coins, bool draw) {
    size_t length = 0;
    while (*request != 0) {
        if (draw) {
            randombytes(coins + length, *request);
        }
        length += *request;
        if (retries > 0) {
            retries--;
        } else {
            request++;
        }
    }
    return length;
}

static exchange_result attempt(const kem_scheme *scheme, unsigned operation,
                               const exchange_buffers *b, bool draw, unsigned retries) {
    exchange_result result = {0};
    const uint16_t *requests = operation == KEYGEN ? scheme->keypair_draws : scheme->enc_draws;
    const uint64_t start = platform_cycles();
    size_t length = make_coins(requests, retries, b->coins[operation], draw);
    if (!draw && b->coin_bytes[operation] > length) {
        length = b->coin_bytes[operation];
    }
    random_supply(b->coins[operation], length);
    if (scheme->prepare) {
        scheme->prepare(operation);
    }
    result.random_cycles = draw ? platform_cycles() - start : 0;

    result.status =
        operation == KEYGEN
            ? platform_measure(b->pk, b->sk, NULL, (any_function)scheme->keypair, &result.cycles)
            : platform_measure(b->ct, b->ss, b->pk, (any_function)scheme->enc, &result.cycles);
    return result;
}

/* How often a sample is refused shows only in the running, so count up until the coins last. */
static exchange_result draw_keys(const kem_scheme *scheme, const exchange_buffers *b) {
    const drbg saved = *randombytes_generator();
    for (unsigned retries = 0;; retries++) {
        exchange_result result = attempt(scheme, KEYGEN, b, true, retries);
        result.retries = retries;
        if (!random_supply_fell_short()) {
            return result;
        }
        if (make_coins(scheme->keypair_draws, retries + 1, NULL, false) > b->coin_bytes[KEYGEN]) {
            result.status = EXCHANGE_OUT_OF_COINS;
            return result;
        }
        *randombytes_generator() = saved;
    }
}

exchange_result exchange_run(const kem_scheme *scheme, unsigned operation,
                             const exchange_buffers *b, bool draw) {
    if (operation == DECAPS) {
        exchange_result result = {0};
        result.status = platform_measure(b->decapsulated, b->ct, b->sk, (any_function)scheme->dec,
                                         &result.cycles);
        return result;
    }
    return operation == KEYGEN && draw ? draw_keys(scheme, b)
                                       : attempt(scheme, operation, b, draw, 0);
}
