/* The cycles of the library's hashes and generator, with cold caches.
 *
 *     ./kemsoc run examples/hash_cycles.c --scheme ml-kem-512
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api.h"
#include "library/generator.h"
#include "library/sha2.h"
#include "library/sha3.h"
#include "platforms/platform.h"

static _Alignas(32) uint8_t in[1024], out[1024], sk[CRYPTO_SECRETKEYBYTES];

/* A product reads its source of true randomness here. These constants are for the example only. */
static int entropy(uint8_t *bytes, size_t length) {
    memset(bytes, 1, length);
    return 0;
}

int randombytes(uint8_t *bytes, size_t length) { return kemsoc_random(bytes, length); }

static void measure(const char *name, void (*function)(void), void *a, void *b, void *c) {
    uint32_t cycles;
    if (platform_measure(a, b, c, function, &cycles) != 0) {
        exit(1);
    }
    printf("%s: %u\n", name, (unsigned)cycles);
}

#define MEASURE(name, function, a, b, c)                                                           \
    measure(name, (void (*)(void))function, a, (void *)(b), (void *)(c))

#define MEASURE_HASH(hash, group)                                                                  \
    do {                                                                                           \
        kemsoc_##group##_context context;                                                          \
        kemsoc_##hash##_init(&context);                                                            \
        MEASURE(#hash ", 32 bytes", kemsoc_##hash, out, in, 32);                                   \
        MEASURE(#hash ", 1024 bytes", kemsoc_##hash, out, in, 1024);                               \
        MEASURE(#hash ", update of 16", kemsoc_##group##_update, &context, in, 16);                \
        MEASURE(#hash ", update of 1024", kemsoc_##group##_update, &context, in, 1024);            \
        MEASURE(#hash ", final", kemsoc_##group##_final, &context, out, 0);                        \
    } while (0)

int main(void) {
    MEASURE_HASH(sha256, sha256);
    MEASURE_HASH(sha512, sha512);
    MEASURE_HASH(sha3_256, sha3);

    MEASURE("seed", kemsoc_random_seed, entropy, 0, 0);
    MEASURE("random, 64 bytes", kemsoc_random, out, 64, 0);
    MEASURE("random, 1024 bytes", kemsoc_random, out, 1024, 0);

    static _Alignas(32) uint8_t pk[CRYPTO_PUBLICKEYBYTES];
    MEASURE("keygen on the generator", crypto_kem_keypair, pk, sk, 0);
    random_supply(in, sizeof in);
    MEASURE("keygen on supplied bytes", crypto_kem_keypair, pk, sk, 0);
}
