/* NTRU Prime's linear passes and samplers, by blocks as in vector.c. */
#include "ops/prime/prime_kernels.h"

#include "ops/codec/sort.h"
#include "ops/common/centre.h"
#include "ops/common/fields.h"
#include "ops/common/modular.h"

INLINE void load_block(uint32_t *x, const int16_t *a) {
    UNROLL for (int i = 0; i < BLOCK; i++) x[i] = (uint32_t)a[i];
}

INLINE void put_block(int16_t *d, const uint32_t *x) {
    UNROLL for (int i = 0; i < BLOCK; i++) d[i] = (int16_t)x[i];
}

/* q.unit is less than 1 below 2^32 / q, so the product is off by less than 2^15. centred_residue
 * allows a quarter of 2^32 / q, which is at least 2^16. */
void soft_prime_reduce(int16_t *d, const int16_t *a, size_t n, const soft_prime *modulus) {
    const soft_prime q = *modulus;
    for (const int16_t *end = a + n; a < end; a += BLOCK, d += BLOCK) {
        uint32_t x[BLOCK];
        load_block(x, a);
        UNROLL for (int i = 0; i < BLOCK; i++) x[i] = (uint32_t)centred_residue(q, x[i] * q.unit);
        put_block(d, x);
    }
}

void soft_affine(int16_t *d, const int16_t *a, int16_t k, int16_t c, size_t n) {
    for (const int16_t *end = a + n; a < end; a += BLOCK, d += BLOCK) {
        uint32_t x[BLOCK];
        load_block(x, a);
        UNROLL for (int i = 0; i < BLOCK; i++) x[i] = x[i] * opaque((uint32_t)k) + (uint32_t)c;
        put_block(d, x);
    }
}

void soft_scale_high(int16_t *d, const int16_t *a, int16_t k, int32_t c, size_t n) {
    for (const int16_t *end = a + n; a < end; a += BLOCK, d += BLOCK) {
        uint32_t x[BLOCK];
        UNROLL for (int i = 0; i < BLOCK; i++) x[i] = (uint32_t)(a[i] * k) + (uint32_t)c;
        store_block(d, x, 15);
    }
}

uint32_t soft_weight(const int16_t *a, size_t n) {
    const int16_t *end = a + n;
    uint32_t weight = 0;
    for (const int16_t *blocks_end = end - n % BLOCK; a != blocks_end; a += BLOCK) {
        UNROLL for (int i = 0; i < BLOCK; i++) weight += opaque(a[i] != 0);
    }
    while (a != end)
        weight += opaque(*a++ != 0);
    return weight;
}

/* Copy a block of words from any alignment. Only `left` words may be read; the rest become 0. */
NOINLINE void copy_words(uint32_t *words, const uint8_t *in, size_t left) {
    if (left >= BLOCK) {
        UNROLL for (unsigned i = 0; i < BLOCK; i += 2) {
            uint32_t first = field_at(in, 32, i), second = field_at(in, 32, i + 1);
            words[i] = first;
            words[i + 1] = second;
        }
    } else {
        for (size_t i = 0; i < BLOCK; i++)
            words[i] = i < left ? field_at(in + 4 * i, 32, 0) : 0;
    }
}

/* The next block of words: in place if it is whole and aligned, and otherwise in `spare`. */
INLINE const any_u32 *next_words(uint32_t *spare, const uint8_t *in, size_t left) {
    if (left >= BLOCK && (uintptr_t)in % 4 == 0)
        return (const any_u32 *)in;
    copy_words(spare, in, left);
    return spare;
}

void soft_sample_small(int16_t *d, size_t n, const uint8_t *in) {
    const uint32_t three = opaque(3);
    for (size_t done = 0; done < n; done += BLOCK) {
        uint32_t spare[BLOCK], x[BLOCK];
        const any_u32 *w = next_words(spare, in + 4 * done, n - done);
        UNROLL for (int i = 0; i < BLOCK; i++) x[i] = high_half(w[i] << 2, three) - 1;
        put_block(d + done, x);
    }
}

void soft_sample_uniform(int16_t *d, size_t n, const uint8_t *in, const soft_prime *modulus) {
    const soft_prime q = *modulus;
    for (size_t done = 0; done < n; done += BLOCK) {
        uint32_t spare[BLOCK], x[BLOCK];
        const any_u32 *w = next_words(spare, in + 4 * done, n - done);
        UNROLL for (int i = 0; i < BLOCK; i++) x[i] = residue(q, fraction_above(q, w[i])) - q.q / 2;
        put_block(d + done, x);
    }
}

/* The low two bits of a key are its coefficient plus 1. soft_sort compares signed numbers, so an
 * unsigned sort flips every top bit. */
void soft_sample_short(int16_t *d, size_t n, const uint8_t *in, size_t weight, bool signed_sort,
                       void *scratch) {
    any_u32 *keys = scratch;
    uint32_t flip = signed_sort ? 0 : 1u << 31;
    for (size_t done = 0; done < n; done += BLOCK) {
        uint32_t spare[BLOCK], x[BLOCK];
        const any_u32 *w = next_words(spare, in + 4 * done, n - done);
        uint32_t zero = done >= weight, keep = ~(1 + 2 * zero);
        UNROLL for (int i = 0; i < BLOCK; i++) x[i] = (w[i] & keep) ^ (flip | zero);
        UNROLL for (int i = 0; i < BLOCK; i++) keys[done + i] = x[i];
    }
    for (size_t i = weight; i % BLOCK; i++)
        keys[i] = (keys[i] & ~3u) | 1;

    soft_sort(keys, n);

    for (size_t done = 0; done < n; done += BLOCK) {
        uint32_t x[BLOCK];
        UNROLL for (int i = 0; i < BLOCK; i++) x[i] = (keys[done + i] & 3) - 1;
        put_block(d + done, x);
    }
}
