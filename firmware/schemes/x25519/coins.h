/* Random bytes for a scheme that has no workspace of ops.h. */
#pragma once

#include "random/random.h"

#include "ladder.h"

/* Make one request for random bytes. After a failure, the guard discards the call's outputs. */
INLINE void draw_coins(uint8_t *out, size_t length) {
    const uint8_t *const supplied = random_take_supplied(length);
    if (supplied) {
        copy_bytes(out, supplied, length);
    } else {
        randombytes(out, length);
    }
}
