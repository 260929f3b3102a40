/* soft_unpack and soft_pack of poly.h as templates, unrolled for any constant width. */
#pragma once

#include "ops/codec/field_groups.h"
#include "ops/common/poly.h"

INLINE void soft_unpack_fitted(int16_t *d, size_t n, const uint8_t *in, size_t length,
                               unsigned width, size_t count) {
    const size_t groups = unpack_groups(d, in, length, width, count / GROUP);
    const size_t done = groups * GROUP, used = groups * width;
    soft_unpack(d + done, n - done, in + used, length - used, width, count - done);
}

INLINE void soft_pack_fitted(uint8_t *out, const int16_t *a, unsigned width, size_t count) {
    const size_t groups = pack_groups(out, a, width, count / GROUP);
    soft_pack(out + groups * width, a + groups * GROUP, width, count % GROUP);
}
