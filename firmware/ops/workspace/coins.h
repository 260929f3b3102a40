/* Where an API call gets its random bytes. Part of ops.h. */
#pragma once

#include "ops/wipe.h"
#include "random/random.h"

typedef struct {
    size_t used;
    _Alignas(4) uint8_t bytes[(OPS_COINS + 3) / 4 * 4];
} coin_buffer;

/* Bytes that were supplied beforehand are read where they lie, and need no copy and no wipe. */
OPERATION const uint8_t *coins_draw(coin_buffer *buffer, size_t length) {
    const uint8_t *supplied = random_take_supplied(length);
    if (__builtin_expect(supplied != NULL, 1)) {
        return supplied;
    }
    if (length > buffer->used) {
        buffer->used = length;
    }
    randombytes(buffer->bytes, length);
    return buffer->bytes;
}

OPERATION void coins_wipe(coin_buffer *buffer) {
    if (__builtin_expect(buffer->used != 0, 0)) {
        wipe_words(buffer->bytes, buffer->used);
    }
}
