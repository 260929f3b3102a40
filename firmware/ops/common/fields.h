/* Helpers shared by the decoders and the samplers. */
#pragma once

#include <stddef.h>

#include "ops/common/compiler.h"

/* Field `index` of a little-endian bit string, with the bits that follow it left on top. With a
 * constant width and index this is a few byte loads and shifts, at any alignment. */
INLINE uint32_t field_at(const uint8_t *in, unsigned width, unsigned index) {
    unsigned first = index * width / 8, skip = index * width % 8;
    uint32_t x = (uint32_t)in[first] >> skip;
    UNROLL for (unsigned i = 1; i < 5; i++) {
        if (8 * i < skip + width)
            x |= (uint32_t)in[first + i] << (8 * i - skip);
    }
    return x;
}

INLINE void zero_from(int16_t *d, size_t count, size_t n) {
    for (size_t i = count; i < n; i++)
        d[i] = 0;
}
