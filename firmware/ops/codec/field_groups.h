/* Templates for groups of eight fields, which fill exactly `width` bytes. */
#pragma once

#include "ops/common/fields.h"

enum { GROUP = 8 };

/* Returns the number of groups decoded: as many as both `length` and `groups` allow. */
INLINE size_t unpack_groups(int16_t *restrict d, const uint8_t *restrict in, size_t length,
                            unsigned width, size_t groups) {
    size_t done = 0;
    for (; done < groups && length >= width; done++, length -= width, in += width, d += GROUP) {
        UNROLL for (unsigned i = 0; i < GROUP; i++) {
            d[i] = (int16_t)(field_at(in, width, i) & ((1u << width) - 1));
        }
    }
    return done;
}

/* Each x[i] is below 2^width. */
INLINE void write_group(uint8_t *out, const uint32_t x[GROUP], unsigned width) {
    UNROLL for (unsigned i = 0; i < width; i++) {
        unsigned field = 8 * i / width, skip = 8 * i % width;
        uint32_t byte = x[field] >> skip;
        UNROLL for (unsigned k = 1; k < GROUP; k++) {
            if (skip + 8 > k * width)
                byte |= x[field + k] << (k * width - skip);
        }
        out[i] = (uint8_t)byte;
    }
}

INLINE size_t pack_groups(uint8_t *out, const int16_t *a, unsigned width, size_t groups) {
    uint32_t mask = opaque((1u << width) - 1);
    for (const int16_t *end = a + groups * GROUP; a != end; a += GROUP, out += width) {
        uint32_t x[GROUP];
        UNROLL for (unsigned i = 0; i < GROUP; i++) x[i] = (uint32_t)a[i] & mask;
        write_group(out, x, width);
    }
    return groups;
}
