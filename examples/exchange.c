/* A key exchange through NIST's API. It runs on every coupling and level.
 *
 *     ./kemsoc run examples/exchange.c --scheme ntruhps2048677
 */
#include <stdio.h>
#include <string.h>

#include "api.h"
#include "random/known_answer.h"

static uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES], ct[CRYPTO_CIPHERTEXTBYTES];
static uint8_t sent[CRYPTO_BYTES], received[CRYPTO_BYTES];

int main(void) {
    /* A fixed seed suits a demonstration only. Real firmware defines its own randombytes. */
    static const uint8_t seed[DRBG_SEED_BYTES] = {1, 2, 3};
    randombytes_init(seed);

    if (crypto_kem_keypair(pk, sk) || crypto_kem_enc(ct, sent, pk) ||
        crypto_kem_dec(received, ct, sk) || memcmp(sent, received, CRYPTO_BYTES) != 0) {
        puts("the exchange failed");
        return 1;
    }
    printf("%s: both sides hold ", CRYPTO_ALGNAME);
    for (size_t i = 0; i < CRYPTO_BYTES; i++) {
        printf("%02x", sent[i]);
    }
    putchar('\n');
    return 0;
}
