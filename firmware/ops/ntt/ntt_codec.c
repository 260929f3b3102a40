/* Residues modulo q to and from bytes: whole, compressed, or as a message. Each width has
 * unrolled code for a group of fields. */
#include "ops/codec/field_groups.h"
#include "ops/common/modular.h"
#include "ops/ntt/ntt_kernels.h"

enum { MESSAGE_BITS = 256 };

INLINE void decode(int16_t *restrict d, const uint8_t *restrict in, unsigned width, size_t n,
                   bool compressed, uint32_t q) {
    const uint32_t mask = (1u << width) - 1, half = 1u << (width - 1);
    for (const int16_t *end = d + n; d != end; d += GROUP, in += width) {
        UNROLL for (unsigned i = 0; i < GROUP; i++) {
            const uint32_t field = field_at(in, width, i) & mask;
            d[i] = (int16_t)(compressed ? (field * q + half) >> width : field);
        }
    }
}

/* A compressed field is the top of the fraction x / q, rounded. That lies at least 2^(31-width) / q
 * from a tie, which is far more than its error. */
INLINE void encode(uint8_t *out, const any_u16 *a, unsigned width, size_t n, bool compressed,
                   soft_prime q) {
    const uint32_t one = opaque(q.unit + 1), half = 1u << (31 - width);
    for (const any_u16 *end = a + n; a != end; a += GROUP, out += width) {
        uint32_t x[GROUP];
        UNROLL for (unsigned i = 0; i < GROUP; i++) {
            x[i] = compressed ? (a[i] * q.unit + high_half(a[i], q.unit_low) + half) >> (32 - width)
                              : residue(q, a[i] * one);
        }
        write_group(out, x, width);
    }
}

#define RESIDUE_WIDTHS(CASE) CASE(12) CASE(13) CASE(14)
#define COMPRESSED_WIDTHS(CASE) CASE(1) CASE(3) CASE(4) CASE(5) CASE(10) CASE(11)

#define DECODE(w)                                                                                  \
    if (width == w)                                                                                \
        decode(d, in, w, n, w < 12, q);
#define ENCODE(w)                                                                                  \
    if (width == w)                                                                                \
        encode(out, (const any_u16 *)a, w, n, w < 12, *q);

void soft_unpack_residues(int16_t *d, const uint8_t *in, unsigned width, size_t n) {
    const uint32_t q = 0;
    RESIDUE_WIDTHS(DECODE)
}

void soft_pack_residues(uint8_t *out, const int16_t *a, unsigned width, size_t n,
                        const soft_prime *q) {
    RESIDUE_WIDTHS(ENCODE)
}

void soft_decompress(int16_t *d, const uint8_t *in, unsigned width, size_t n, uint32_t q) {
    COMPRESSED_WIDTHS(DECODE)
}

void soft_compress(uint8_t *out, const int16_t *a, unsigned width, size_t n, const soft_prime *q) {
    COMPRESSED_WIDTHS(ENCODE)
}

/* Two bits move to the two halves of a word, where one product scales both. */
void soft_add_message(int16_t *d, const uint8_t *message, uint32_t level, size_t n) {
    any_u32 *pairs = (any_u32 *)d;
    for (size_t byte = 0; byte < n / GROUP; byte++, pairs += GROUP / 2) {
        const uint32_t bits = message[byte % (MESSAGE_BITS / 8)], twice = bits << 15 | bits;
        UNROLL for (int i = 0; i < GROUP / 2; i++) {
            pairs[i] += opaque(twice >> 2 * i & 0x10001) * level;
        }
    }
}

void soft_decode_message(uint8_t *message, const int16_t *a, uint32_t limit, size_t n,
                         const soft_prime *modulus) {
    const soft_prime q = *modulus;
    const uint32_t one = opaque(q.unit + 1), middle = q.q / 2;
    for (size_t first = 0; first < MESSAGE_BITS; first += GROUP) {
        uint32_t excess[GROUP], byte = 0;
        UNROLL for (int i = 0; i < GROUP; i++) excess[i] = -limit;
        for (size_t copy = first; copy < n; copy += MESSAGE_BITS) {
            UNROLL for (int i = 0; i < GROUP; i++) {
                const uint32_t offset = residue(q, (uint16_t)a[copy + i] * one) - middle;
                const uint32_t sign = opaque((uint32_t)((int32_t)offset >> 31));
                excess[i] += (offset ^ sign) - sign;
            }
        }
        UNROLL for (int i = 0; i < GROUP; i++) byte |= excess[i] >> 31 << i;
        *message++ = (uint8_t)byte;
    }
}
