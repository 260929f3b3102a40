/* Where an API call gets its random bytes. Part of ops.h. */
#pragma once

#include "ops/wipe.h"
#include "random/random.h"
#include "random/supply.h"

typedef struct {
    _Alignas(4) uint8_t bytes[(OPS_COINS + 3) / 4 * 4];
} coin_buffer;

/* Bytes that were supplied beforehand are read where they lie, and need no copy and no wipe.
 * `used` counts the bytes of the buffer that do need one. */
OPERATION const uint8_t *coins_draw(coin_buffer *buffer, size_t *used, size_t length) {
    if (__builtin_expect(random_supply_state.left >= length, 1)) {
        return random_supply_advance(length);
    }
    /* This records that the supply has fallen short. */
    random_take_supplied(length);
    if (length > *used) {
        *used = length;
    }
    randombytes(buffer->bytes, length);
    return buffer->bytes;
}

OPERATION void coins_wipe(coin_buffer *buffer, size_t used) {
    if (__builtin_expect(used != 0, 0)) {
        wipe_words(buffer->bytes, used);
        wipe_write_back(buffer->bytes, used);
    }
}
