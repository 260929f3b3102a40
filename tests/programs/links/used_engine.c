/* A measured call that finds every row of the engine in use. */
#include "api.h"
#include "engine.h"
#include "platforms/platform.h"

static uint8_t sk[CRYPTO_SECRETKEYBYTES], ct[CRYPTO_CIPHERTEXTBYTES], text[CRYPTO_MAX_MESSAGEBYTES];

static void decrypt(void) {
    unsigned long long length;
    crypto_encrypt_open(text, &length, ct, sizeof ct, sk);
}

int main(void) {
    uint32_t cycles;
    engine_ring(2048, 2);
    engine_scale(15, 0, 1, ENGINE_MODULUS_WORD);
    engine_sync();
    platform_measure(0, 0, 0, decrypt, &cycles);
    return 0;
}
