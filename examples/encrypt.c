/* A message there and back: ./kemsoc run examples/encrypt.c --scheme ees1087ep1 */
#include <stdio.h>
#include <string.h>

#include "api.h"
#include "random/known_answer.h"

static uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES], ct[CRYPTO_CIPHERTEXTBYTES];
static uint8_t decrypted[CRYPTO_MAX_MESSAGEBYTES];

int main(void) {
    /* NIST's test generator. Real firmware defines randombytes. */
    static const uint8_t seed[DRBG_SEED_BYTES] = {1};
    randombytes_init(seed);

    static const uint8_t message[] = "attack at dawn";
    unsigned long long ct_length, length;
    if (crypto_encrypt_keypair(pk, sk) ||
        crypto_encrypt(ct, &ct_length, message, sizeof message, pk) ||
        crypto_encrypt_open(decrypted, &length, ct, ct_length, sk)) {
        return 1;
    }
    printf("%s: %s\n", CRYPTO_ALGNAME, (const char *)decrypted);
    return length != sizeof message || memcmp(decrypted, message, sizeof message) != 0;
}
