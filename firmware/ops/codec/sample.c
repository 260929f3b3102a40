/* Small polynomials from random bytes. */
#include "ops/codec/sort.h"
#include "ops/common/centre.h"
#include "ops/common/fields.h"
#include "ops/common/poly.h"

enum { KEY_BITS = 30, GROUP_KEYS = 4, GROUP_BYTES = GROUP_KEYS * KEY_BITS / 8 };

void soft_sample_mod3(int16_t *d, size_t n, const uint8_t *in, size_t count) {
    centring c = centring_mod3();
    size_t done = 0;
    for (; done + BLOCK <= count; done += BLOCK) {
        int32_t x[BLOCK];
        UNROLL for (int i = 0; i < BLOCK; i++) x[i] = in[done + i];
        centre_block(c, d + done, x);
    }
    for (; done < count; done++)
        d[done] = (int16_t)centre(c, in[done]);
    zero_from(d, count, n);
}

/* The number of ones in x, which has up to 16 bits. */
INLINE uint32_t ones(uint32_t x) {
    x -= x >> 1 & 0x5555;
    x = (x & 0x3333) + (x >> 2 & 0x3333);
    x = (x + (x >> 4)) & 0x0f0f;
    return (x + (x >> 8)) & 31;
}

/* With its high half inverted, a field has width / 2 more ones than its coefficient is worth. */
void soft_sample_binomial(int16_t *d, size_t n, const uint8_t *in, size_t length, unsigned width,
                          size_t count) {
    size_t done = 0;
    for (; width == 4 && done + BLOCK <= count && length >= 4;
         done += BLOCK, in += 4, length -= 4) {
        uint32_t x = field_at(in, 32, 0) ^ 0xcccccccc;
        x -= x >> 1 & 0x55555555;
        x = (x & 0x33333333) + (x >> 2 & 0x33333333);
        UNROLL for (int i = 0; i < BLOCK; i++) d[done + i] = (int16_t)((x >> 4 * i & 7) - 2);
    }
    soft_unpack(d + done, n - done, in, length, width, count - done);
    uint32_t half = width / 2, high = (1u << width) - (1u << half);
    for (; done < count; done++)
        d[done] = (int16_t)(ones((uint16_t)d[done] ^ high) - half);
}

/* Each key is a field times 4, which leaves two bits for its digit. */
NOINLINE void read_keys(any_u32 *keys, const uint8_t *in, size_t groups) {
    for (; groups; groups--, in += GROUP_BYTES, keys += GROUP_KEYS) {
        uint32_t x[GROUP_KEYS];
        UNROLL for (unsigned i = 0; i < GROUP_KEYS; i++) x[i] = field_at(in, KEY_BITS, i) << 2;
        UNROLL for (unsigned i = 0; i < GROUP_KEYS; i++) keys[i] = x[i];
    }
}

void soft_sample_fixed(int16_t *d, size_t n, const uint8_t *in, size_t count, size_t plus,
                       size_t minus, void *scratch) {
    any_u32 *keys = scratch;
    size_t groups = count / GROUP_KEYS, left = count % GROUP_KEYS;
    read_keys(keys, in, groups);
    if (left) {
        uint8_t last[GROUP_BYTES] = {0};
        for (size_t i = 0; 8 * i < left * KEY_BITS; i++)
            last[i] = in[groups * GROUP_BYTES + i];
        read_keys(keys + groups * GROUP_KEYS, last, 1);
    }
    for (size_t i = 0; i < plus; i++)
        keys[i] |= 1;
    for (size_t i = plus; i < plus + minus; i++)
        keys[i] |= 2;

    soft_sort(keys, count);

    centring c = centring_mod3();
    for (size_t done = 0; done < count; done += BLOCK) {
        int32_t x[BLOCK];
        UNROLL for (int i = 0; i < BLOCK; i++) x[i] = keys[done + i] & 3;
        centre_block(c, d + done, x);
    }
    zero_from(d, count, n);
}
