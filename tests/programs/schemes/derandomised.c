/* Stands in for apps/operation.c: key generation and encapsulation use the _derand functions. */
#include "api.h"
#include "apps/operation.h"
#include "platforms/platform.h"

static const uint8_t *coins;

static int keypair(uint8_t *pk, uint8_t *sk) { return crypto_kem_keypair_derand(pk, sk, coins); }

static int enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    return crypto_kem_enc_derand(ct, ss, pk, coins);
}

operation_result run_directly(const operation *op, buffer *b, coin_source source) {
    (void)source;
    operation_result result = {0};
    coins = b[op->coins].bytes;
    result.status = op->number == 0
                        ? platform_measure(b[KEM_PK].bytes, b[KEM_SK].bytes, NULL,
                                           (void (*)(void))keypair, &result.cycles)
                        : platform_measure(b[KEM_CT].bytes, b[KEM_SS].bytes, b[KEM_PK].bytes,
                                           (void (*)(void))enc, &result.cycles);
    return result;
}
