/* Mixed-radix encodings. Division by a radix is a product with its reciprocal. */
#include "ops/radix/radix_kernels.h"

#include "ops/common/fields.h"
#include "ops/common/modular.h"

enum { RADIX_LIMIT = 1 << 14, MAX_PASSES = 10, PAIRS = 4 };

_Static_assert(SOFT_MAX_N <= 1 << MAX_PASSES, "each pass halves the digits");

/* With 2^shift < radix <= 2^(shift + 1), reciprocal = floor(2^(32 + shift) / radix) + 1. */
typedef struct {
    uint32_t radix, reciprocal;
    unsigned shift;
} divisor;

/* The reciprocal comes from a long division, which may branch because the radix is public. */
INLINE divisor divisor_for(uint32_t radix) {
    unsigned shift = 0;
    uint32_t rest = 1, quotient = 0;
    for (; 2 * rest < radix; rest *= 2)
        shift++;
    for (int i = 0; i < 32; i += 4) {
        UNROLL for (int k = 0; k < 4; k++) {
            rest *= 2;
            quotient *= 2;
            if (rest >= radix) {
                rest -= radix;
                quotient++;
            }
        }
    }
    return (divisor){radix, quotient + 1, shift};
}

/* For x < 2^31. For any larger x the result may be 1 too large. */
INLINE uint32_t quotient_of(divisor by, uint32_t x) {
    return high_half(x, by.reciprocal) >> by.shift;
}

/* x mod radix, for -radix <= x < radix. */
INLINE uint32_t wrapped(uint32_t x, uint32_t radix) {
    return x + (radix & opaque((uint32_t)((int32_t)x >> 31)));
}

/* The digits that enter a pass. Only the last may have a radix of its own. */
typedef struct {
    uint16_t count, radix, last_radix;
} level;

/* Return how many low bytes must leave a number to bring its radix below the limit, which is at
 * most 2, and update the radix. */
INLINE unsigned shed(uint32_t *radix, uint32_t limit) {
    unsigned bytes = 0;
    for (; *radix >= limit; *radix = (*radix + 255) >> 8)
        bytes++;
    return bytes;
}

/* A pass makes `pairs` ordinary pairs, and then the last entry from one digit or from two. */
typedef struct {
    level in;
    uint16_t pairs;
    uint8_t bytes, last_bytes;
} pass;

/* Describes the pass over `l`, and replaces `l` with its result. */
INLINE pass plan_pass(level *l) {
    pass p = {*l, (uint16_t)((l->count - 1) / 2), 0, 0};
    uint32_t radix = (uint32_t)l->radix * l->radix, last_radix = l->last_radix;
    p.bytes = (uint8_t)shed(&radix, RADIX_LIMIT);
    if (l->count % 2 == 0) {
        last_radix *= l->radix;
        p.last_bytes = (uint8_t)shed(&last_radix, RADIX_LIMIT);
    }
    *l = (level){(uint16_t)(p.pairs + 1), (uint16_t)radix, (uint16_t)last_radix};
    return p;
}

/* Writes the low bytes of x, and returns the rest. */
INLINE uint32_t put_bytes(uint8_t *out, uint32_t x, unsigned bytes) {
    for (unsigned i = 0; i < bytes; i++, x >>= 8)
        out[i] = (uint8_t)x;
    return x;
}

/* The reverse: `head` with the bytes below it. */
INLINE uint32_t take_bytes(const uint8_t *in, uint32_t head, unsigned bytes) {
    while (bytes--)
        head = head << 8 | in[bytes];
    return head;
}

INLINE void merge_block(any_u16 *heads, uint8_t *out, const any_u16 *digits, uint32_t radix,
                        unsigned bytes, int size) {
    uint32_t x[PAIRS];
    UNROLL for (int i = 0; i < size; i++) x[i] = digits[2 * i] + radix * digits[2 * i + 1];
    UNROLL for (int i = 0; i < size; i++) heads[i] =
        (uint16_t)put_bytes(out + i * bytes, x[i], bytes);
}

INLINE void merge(any_u16 *heads, uint8_t *out, const any_u16 *digits, size_t pairs, uint32_t radix,
                  unsigned bytes) {
    for (; pairs >= PAIRS;
         pairs -= PAIRS, heads += PAIRS, out += PAIRS * bytes, digits += 2 * PAIRS)
        merge_block(heads, out, digits, radix, bytes, PAIRS);
    for (; pairs; pairs--, heads++, out += bytes, digits += 2)
        merge_block(heads, out, digits, radix, bytes, 1);
}

size_t soft_tree_encode(uint8_t *out, const int16_t *a, size_t n, uint32_t radix, void *scratch) {
    const any_u16 *digits = (const any_u16 *)a;
    any_u16 *heads = scratch;
    level l = {(uint16_t)n, (uint16_t)radix, (uint16_t)radix};
    size_t length = 0;
    for (; l.count > 1; digits = heads) {
        pass p = plan_pass(&l);
        if (p.bytes == 2)
            merge(heads, out + length, digits, p.pairs, p.in.radix, 2);
        else if (p.bytes == 1)
            merge(heads, out + length, digits, p.pairs, p.in.radix, 1);
        else
            merge(heads, out + length, digits, p.pairs, p.in.radix, 0);
        length += p.pairs * p.bytes;

        uint32_t last = digits[2 * p.pairs];
        if (p.in.count % 2 == 0)
            last += (uint32_t)p.in.radix * digits[2 * p.pairs + 1];
        heads[p.pairs] = (uint16_t)put_bytes(out + length, last, p.last_bytes);
        length += p.last_bytes;
    }
    radix = l.last_radix;
    unsigned bytes = shed(&radix, 2);
    put_bytes(out + length, digits[0], bytes);
    return length + bytes;
}

/* Undoes pairs `first` to `first + size - 1`. A head is below its radix, so with its bytes it is
 * below twice the product of the two radices, and one subtraction brings the high digit in range.
 */
INLINE void split_block(any_u16 *d, size_t first, const uint8_t *in, divisor low,
                        uint32_t high_radix, unsigned bytes, int size) {
    uint32_t x[PAIRS], high[PAIRS];
    UNROLL for (int i = 0; i < size; i++) x[i] = take_bytes(in + i * bytes, (d + first)[i], bytes);
    UNROLL for (int i = 0; i < size; i++) high[i] = quotient_of(low, x[i]);
    UNROLL for (int i = 0; i < size; i++) {
        (d + 2 * first)[2 * i] = (uint16_t)(x[i] - high[i] * low.radix);
        (d + 2 * first)[2 * i + 1] = (uint16_t)wrapped(high[i] - high_radix, high_radix);
    }
}

/* From the top down, so that the digits overwrite only heads that have been used. */
INLINE void split(any_u16 *d, const uint8_t *in, size_t pairs, divisor by, unsigned bytes) {
    while (pairs % PAIRS) {
        pairs--;
        split_block(d, pairs, in + pairs * bytes, by, by.radix, bytes, 1);
    }
    while (pairs) {
        pairs -= PAIRS;
        split_block(d, pairs, in + pairs * bytes, by, by.radix, bytes, PAIRS);
    }
}

size_t soft_tree_decode(int16_t *digits, size_t n, const uint8_t *in, uint32_t radix) {
    any_u16 *d = (any_u16 *)digits;
    pass passes[MAX_PASSES], *p = passes;
    level l = {(uint16_t)n, (uint16_t)radix, (uint16_t)radix};
    size_t length = 0;
    for (; l.count > 1; p++) {
        *p = plan_pass(&l);
        length += p->pairs * p->bytes + p->last_bytes;
    }
    in += length;

    radix = l.last_radix;
    unsigned bytes = shed(&radix, 2);
    uint32_t root = take_bytes(in, 0, bytes);
    d[0] = (uint16_t)(root - l.last_radix * quotient_of(divisor_for(l.last_radix), root));

    while (p != passes) {
        p--;
        divisor by = divisor_for(p->in.radix);
        in -= p->last_bytes;
        if (p->in.count % 2 == 0)
            split_block(d, p->pairs, in, by, p->in.last_radix, p->last_bytes, 1);
        else
            d[2 * p->pairs] = d[p->pairs];
        in -= p->pairs * p->bytes;
        if (p->bytes == 2)
            split(d, in, p->pairs, by, 2);
        else if (p->bytes == 1)
            split(d, in, p->pairs, by, 1);
        else
            split(d, in, p->pairs, by, 0);
    }
    return length + bytes;
}

INLINE void encode_group(uint8_t *out, const any_u16 *digits, uint32_t radix, unsigned count,
                         unsigned bytes) {
    /* The top two digits fit a word, and so does a whole number of four bytes. */
    uint32_t low = digits[count - 1], high = 0;
    _Pragma("GCC unroll 4") for (unsigned k = 2; k <= count; k++) {
        uint32_t digit = digits[count - k];
        if (bytes > 4 && k > 2)
            high = high * radix + high_half(low, radix);
        low = low * radix + digit;
        if (bytes > 4 && k > 2)
            high += opaque(low) < digit;
    }
    _Pragma("GCC unroll 8") for (unsigned i = 0; i < bytes; i++) {
        out[i] = (uint8_t)((i < 4 ? low : high) >> 8 * (i % 4));
    }
}

/* Divides any x, and returns the remainder. */
INLINE uint32_t divide(uint32_t *x, divisor by) {
    uint32_t quotient = quotient_of(by, *x), rest = *x - quotient * by.radix;
    *x = quotient - (rest >> 31);
    return wrapped(rest, by.radix);
}

/* The same for x < 2^31. */
INLINE uint32_t divide_short(uint32_t *x, divisor by) {
    uint32_t whole = *x;
    *x = quotient_of(by, whole);
    return whole - *x * by.radix;
}

/* The number is a word and, beyond four bytes, two half words below it. A word that has been
 * divided once is below 2^31. */
INLINE void decode_group(any_u16 *d, const uint8_t *in, divisor by, unsigned count,
                         unsigned bytes) {
    uint32_t words[2] = {0, 0};
    _Pragma("GCC unroll 8") for (unsigned i = 0; i < bytes; i++) {
        words[i / 4] |= (uint32_t)in[i] << 8 * (i % 4);
    }
    uint32_t top = words[bytes > 4], halves[2] = {words[0] >> 16, words[0] & 0xffff};
    _Pragma("GCC unroll 5") for (unsigned k = 0; k < count; k++) {
        uint32_t rest = k ? divide_short(&top, by) : divide(&top, by);
        UNROLL for (int i = 0; i < 2; i++) {
            if (bytes > 4) {
                halves[i] |= rest << 16;
                rest = divide_short(&halves[i], by);
            }
        }
        d[k] = (uint16_t)rest;
    }
}

/* Round 1's two shapes have unrolled code. Others, and the last group, take the general loop. */
void soft_groups_encode(uint8_t *out, const int16_t *a, size_t n, const soft_groups *shape) {
    const soft_groups s = *shape;
    const any_u16 *digits = (const any_u16 *)a;
    for (; s.digits == 5 && s.bytes == 8 && n >= 5; n -= 5, digits += 5, out += 8)
        encode_group(out, digits, s.radix, 5, 8);
    for (; s.digits == 3 && s.bytes == 4 && n >= 3; n -= 3, digits += 3, out += 4)
        encode_group(out, digits, s.radix, 3, 4);
    while (n) {
        unsigned count = n < s.digits ? (unsigned)n : s.digits;
        unsigned bytes = n < s.digits ? s.last_bytes : s.bytes;
        encode_group(out, digits, s.radix, count, bytes);
        n -= count;
        digits += count;
        out += bytes;
    }
}

void soft_groups_decode(int16_t *digits, size_t n, const uint8_t *in, const soft_groups *shape) {
    const soft_groups s = *shape;
    any_u16 *d = (any_u16 *)digits;
    divisor by = divisor_for(s.radix);
    for (; s.digits == 5 && s.bytes == 8 && n >= 5; n -= 5, d += 5, in += 8)
        decode_group(d, in, by, 5, 8);
    for (; s.digits == 3 && s.bytes == 4 && n >= 3; n -= 3, d += 3, in += 4)
        decode_group(d, in, by, 3, 4);
    while (n) {
        unsigned count = n < s.digits ? (unsigned)n : s.digits;
        unsigned bytes = n < s.digits ? s.last_bytes : s.bytes;
        decode_group(d, in, by, count, bytes);
        n -= count;
        d += count;
        in += bytes;
    }
}
