/* Sign and open a long, misaligned message in place, and print the start of its signature. */
#include <stdio.h>

#include "api.h"

#define LENGTH 70001

static uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES];
static uint8_t room[1 + CRYPTO_BYTES + LENGTH];

int randombytes(uint8_t *out, size_t length) {
    for (size_t i = 0; i < length; i++) {
        out[i] = 0;
    }
    return 0;
}

static uint8_t message_byte(size_t place) { return (uint8_t)(place + (place >> 8)); }

int main(void) {
    static const uint8_t context[] = {'c'};
    uint8_t *const bytes = room + 1;
    size_t length;
    for (size_t i = 0; i < LENGTH; i++) {
        bytes[i] = message_byte(i);
    }
    if (crypto_sign_keypair(pk, sk) ||
        crypto_sign_ctx(bytes, &length, bytes, LENGTH, context, sizeof context, sk)) {
        return 1;
    }
    for (size_t i = 0; i < 32; i++) {
        printf("%02x", bytes[i]);
    }
    if (crypto_sign_open_ctx(bytes, &length, bytes, length, context, sizeof context, pk)) {
        return 2;
    }
    for (size_t i = 0; i < LENGTH; i++) {
        if (bytes[i] != message_byte(i)) {
            return 3;
        }
    }
    return length != LENGTH;
}
