/* Polynomials to and from bytes.
 *
 * Eight fields fill exactly `width` bytes. The schemes' widths have unrolled code for such groups;
 * other widths and the last few fields go through a bit buffer.
 */
#include <stdbool.h>

#include "ops/codec/field_groups.h"
#include "ops/common/centre.h"
#include "ops/common/poly.h"

enum { TRITS = 5, BE_WIDTH = 11 };

void soft_unpack(int16_t *d, size_t n, const uint8_t *in, size_t length, unsigned width,
                 size_t count) {
    size_t groups = width == 11   ? unpack_groups(d, in, length, 11, count / GROUP)
                    : width == 12 ? unpack_groups(d, in, length, 12, count / GROUP)
                    : width == 13 ? unpack_groups(d, in, length, 13, count / GROUP)
                    : width == 2  ? unpack_groups(d, in, length, 2, count / GROUP)
                    : width == 4  ? unpack_groups(d, in, length, 4, count / GROUP)
                                  : 0;
    size_t next = groups * width;
    uint32_t buffer = 0, mask = (1u << width) - 1;
    unsigned held = 0;
    for (size_t i = groups * GROUP; i < count; i++) {
        for (; held < width; held += 8) {
            if (next < length)
                buffer |= (uint32_t)in[next++] << held;
        }
        d[i] = (int16_t)(buffer & mask);
        buffer >>= width;
        held -= width;
    }
    zero_from(d, count, n);
}

void soft_pack(uint8_t *out, const int16_t *a, unsigned width, size_t count) {
    size_t groups = width == 11   ? pack_groups(out, a, 11, count / GROUP)
                    : width == 12 ? pack_groups(out, a, 12, count / GROUP)
                    : width == 13 ? pack_groups(out, a, 13, count / GROUP)
                    : width == 2  ? pack_groups(out, a, 2, count / GROUP)
                    : width == 4  ? pack_groups(out, a, 4, count / GROUP)
                    : width == 16 ? pack_groups(out, a, 16, count / GROUP)
                                  : 0;
    out += groups * width;
    uint32_t buffer = 0, mask = (1u << width) - 1;
    unsigned held = 0;
    for (size_t i = groups * GROUP; i < count; i++) {
        buffer |= ((uint16_t)a[i] & mask) << held;
        for (held += width; held >= 8; held -= 8, buffer >>= 8)
            *out++ = (uint8_t)buffer;
    }
    if (held)
        *out = (uint8_t)buffer;
}

/* Moves x up by `distance`, or down if that is negative. */
INLINE uint32_t moved(uint32_t x, int distance) {
    return distance < 0 ? x >> -distance : x << distance;
}

/* With the most significant bit first, the lowest bit of byte j lies this far above the lowest bit
 * of field i. They overlap if that is between -8 and the width. */
INLINE int byte_above_field(int j, int i) { return BE_WIDTH * (i + 1) - 8 * (j + 1); }

INLINE bool overlap(int j, int i) {
    return -8 < byte_above_field(j, i) && byte_above_field(j, i) < BE_WIDTH;
}

void soft_unpack_be(int16_t *d, size_t n, const uint8_t *in, size_t length, unsigned width,
                    size_t count) {
    uint32_t buffer = 0, mask = (1u << width) - 1;
    size_t done = 0;
    for (; width == BE_WIDTH && done + GROUP <= count && length >= BE_WIDTH;
         done += GROUP, in += BE_WIDTH, length -= BE_WIDTH) {
        uint32_t bytes[BE_WIDTH];
        UNROLL for (int j = 0; j < BE_WIDTH; j++) bytes[j] = in[j];
        UNROLL for (int i = 0; i < GROUP; i++) {
            uint32_t x = 0;
            UNROLL for (int j = 0; j < BE_WIDTH; j++) {
                if (overlap(j, i))
                    x |= moved(bytes[j], byte_above_field(j, i));
            }
            d[done + i] = (int16_t)(x & mask);
        }
    }
    size_t next = 0;
    for (unsigned held = 0; done < count; done++) {
        for (; held < width; held += 8)
            buffer = buffer << 8 | (next < length ? in[next++] : 0);
        held -= width;
        d[done] = (int16_t)(buffer >> held & mask);
    }
    zero_from(d, count, n);
}

void soft_pack_be(uint8_t *out, const int16_t *a, unsigned width, size_t count) {
    uint32_t buffer = 0, mask = (1u << width) - 1;
    for (; width == BE_WIDTH && count >= GROUP; count -= GROUP, a += GROUP, out += BE_WIDTH) {
        uint32_t x[GROUP];
        UNROLL for (int i = 0; i < GROUP; i++) x[i] = (uint32_t)a[i] & mask;
        UNROLL for (int j = 0; j < BE_WIDTH; j++) {
            uint32_t byte = 0;
            UNROLL for (int i = 0; i < GROUP; i++) {
                if (overlap(j, i))
                    byte |= moved(x[i], -byte_above_field(j, i));
            }
            out[j] = (uint8_t)byte;
        }
    }
    unsigned held = 0;
    for (size_t i = 0; i < count; i++) {
        buffer = buffer << width | ((uint32_t)a[i] & mask);
        for (held += width; held >= 8; held -= 8)
            *out++ = (uint8_t)(buffer >> (held - 8));
    }
    if (held)
        *out = (uint8_t)(buffer << (8 - held));
}

void soft_unpack_trits(int16_t *d, size_t n, const uint8_t *in, size_t count) {
    centring c = centring_mod3();
    /* ceil(2^16 / 3^k): exact reciprocals for a byte. */
    const uint32_t reciprocal[TRITS] = {65536, opaque(21846), opaque(7282), opaque(2428),
                                        opaque(810)};
    size_t i = 0;
    for (; i + TRITS <= count; i += TRITS) {
        uint32_t byte = *in++;
        UNROLL for (int k = 0; k < TRITS; k++) {
            d[i + k] = (int16_t)centre(c, (int32_t)(byte * reciprocal[k] >> 16));
        }
    }
    if (i < count) {
        for (uint32_t rest = *in; i < count; i++, rest = rest * reciprocal[1] >> 16)
            d[i] = (int16_t)centre(c, (int32_t)rest);
    }
    zero_from(d, count, n);
}

/* Read as unsigned, -1 is 2^16 - 1. So the sum of 3^k * a[k] is P - N + 2^16 * N, where P and N
 * add up the powers at the ones and at the minus ones, and P + N <= 121. The byte is P + 2 * N. */
INLINE uint8_t trits_byte(uint32_t sum) { return (uint8_t)(sum + 3 * ((sum + 128) >> 16)); }

void soft_pack_trits(uint8_t *out, const int16_t *a, size_t count) {
    const uint32_t power[TRITS] = {1, opaque(3), opaque(9), opaque(27), opaque(81)};
    for (; count >= TRITS; count -= TRITS, a += TRITS) {
        uint32_t sum = 0;
        UNROLL for (int k = 0; k < TRITS; k++) sum += (uint16_t)a[k] * power[k];
        *out++ = trits_byte(sum);
    }
    if (count) {
        uint32_t sum = 0;
        while (count--)
            sum = 3 * sum + (uint16_t)a[count];
        *out = trits_byte(sum);
    }
}
