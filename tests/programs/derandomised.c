/* Stands in for apps/exchange.c: key generation and encapsulation use the _derand functions. */
#include "api.h"
#include "apps/exchange.h"
#include "platforms/platform.h"

static const uint8_t *coins;

static int keypair(uint8_t *pk, uint8_t *sk) { return crypto_kem_keypair_derand(pk, sk, coins); }

static int enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    return crypto_kem_enc_derand(ct, ss, pk, coins);
}

exchange_result exchange_run(const kem_scheme *scheme, unsigned operation,
                             const exchange_buffers *b, bool draw) {
    (void)scheme, (void)draw;
    exchange_result result = {0};
    coins = b->coins[operation];
    result.status =
        operation == KEYGEN
            ? platform_measure(b->pk, b->sk, NULL, (void (*)(void))keypair, &result.cycles)
            : platform_measure(b->ct, b->ss, b->pk, (void (*)(void))enc, &result.cycles);
    return result;
}
