#include "random/known_answer.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static drbg generator;
static bool seeded;

void randombytes_init(const uint8_t seed[DRBG_SEED_BYTES]) {
    drbg_init(&generator, seed);
    seeded = true;
}

drbg *randombytes_generator(void) { return &generator; }

__attribute__((weak)) int randombytes(uint8_t *out, size_t length) {
    if (!seeded) {
        puts("randombytes has no seed: call randombytes_init or random_supply, or define your own");
        exit(1);
    }
    drbg_generate(&generator, out, length);
    return 0;
}
