#include "ops/trits/trits_kernels.h"

#include "ops/common/fields.h"

/* Three bytes hold eight fields, and so sixteen coefficients. */
enum { GROUP_BYTES = 3, GROUP_FIELDS = 8 };

/* A field's two digits as one word of two coefficients. The two tables are constants in registers,
 * so no address depends on the field. In each half of the first, bit v says whether that digit of
 * the field v is not 0. In the second, it says whether the digit is 2. */
INLINE uint32_t pair_of(uint32_t field) {
    const uint32_t nonzero = 0x00b600f8u >> field & 0x00010001;
    const uint32_t negative = 0x002400c0u >> field & 0x00010001;
    return nonzero | negative * opaque(0xffff);
}

void soft_unpack_octals(int16_t *d, size_t n, const uint8_t *in, size_t length, size_t count) {
    any_u32 *out = (any_u32 *)d, *const end = out + count / 2;
    for (; length >= GROUP_BYTES && end - out >= GROUP_FIELDS; out += GROUP_FIELDS) {
        const uint32_t bits = (uint32_t)in[0] << 16 | in[1] << 8 | in[2];
        in += GROUP_BYTES, length -= GROUP_BYTES;
        UNROLL for (int j = 0; j < GROUP_FIELDS; j++) out[j] = pair_of(bits >> (21 - 3 * j) & 7);
    }
    size_t next = 0;
    for (uint32_t bits = 0, held = 0; out != end; held -= 3) {
        if (held < 3) {
            bits = bits << 8 | (next < length ? in[next++] : 0);
            held += 8;
        }
        *out++ = pair_of(bits >> (held - 3) & 7);
    }
    zero_from(d, count, n);
}

/* The low bits of -1 are 3, one more than its digit. The product adds 3 times the first digit to
 * the second, in the upper half. */
INLINE uint32_t field_of(uint32_t pair) {
    const uint32_t digits = (pair & 0x00030003) - (pair >> 1 & 0x00010001);
    return digits * opaque(0x00030001) >> 16 & 7;
}

void soft_pack_octals(uint8_t *out, size_t length, const int16_t *a) {
    const any_u32 *in = (const any_u32 *)a;
    for (; length >= GROUP_BYTES; length -= GROUP_BYTES, in += GROUP_FIELDS, out += GROUP_BYTES) {
        uint32_t bits = 0;
        UNROLL for (int j = 0; j < GROUP_FIELDS; j++) bits = bits << 3 | field_of(in[j]);
        UNROLL for (int i = 0; i < GROUP_BYTES; i++) out[i] = (uint8_t)(bits >> (16 - 8 * i));
    }
    for (uint32_t bits = 0, held = 0; length; length--, held -= 8) {
        for (; held < 8; held += 3)
            bits = bits << 3 | field_of(*in++);
        *out++ = (uint8_t)(bits >> (held - 8));
    }
}

/* Keep those of a word's two items that move in this pass, and zero the others. */
INLINE uint32_t moving(uint32_t items, unsigned pass) {
    return items & (items >> (8 + pass) & 0x00010001) * opaque(0xffff);
}

/* Each byte becomes a 16-bit item, whose high half counts the bytes dropped before it. A dropped
 * byte becomes 0. Pass k moves an item 2^k places to the front if its count has bit k set. With the
 * passes in this order, no two items ever land on one place. */
void soft_sift(uint8_t *bytes, size_t length, void *scratch) {
    any_u16 *items = scratch;
    any_u32 *const first = scratch, *const end = first + (length + 1) / 2;
    for (any_u32 *word = end - 1; word != first + SOFT_SIFT_SCRATCH(length) / 4; word++)
        *word = 0;
    uint32_t drops = 0;
    for (size_t i = 0; i < length; i++) {
        const uint32_t is_dropped = opaque((bytes[i] >= 243) & (drops < SOFT_MOST_SIFTED));
        items[i] = (uint16_t)((drops << 8 | bytes[i]) & (is_dropped - 1));
        drops += is_dropped;
    }
    for (any_u32 *word = first; word != end; word++) {
        const uint32_t own = moving(*word, 0);
        *word = (*word ^ own) | own >> 16 | moving(word[1], 0) << 16;
    }
    for (unsigned pass = 1; SOFT_MOST_SIFTED >> pass; pass++) {
        const any_u32 *ahead = first + (1 << (pass - 1));
        for (any_u32 *word = first; word != end; word++)
            *word = (*word ^ moving(*word, pass)) | moving(*ahead++, pass);
    }
    for (size_t i = 0; i < length; i++)
        bytes[i] = (uint8_t)items[i];
}
