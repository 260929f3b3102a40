/* A bitonic sorting network, three layers to a pass over memory.
 *
 * Bitonic merging needs a sixth more comparators than Batcher's odd-even merging, but its layers
 * split into closed groups of eight keys, which stay in registers for twelve comparators.
 *
 * Every comparator puts the smaller key at the lower address. The padding, which is the largest
 * key, therefore never moves, and blocks that hold nothing else are skipped.
 */
#include "ops/codec/sort.h"

#include <stdbool.h>

/* A product with the outcome takes one instruction less than a masked exchange. */
INLINE void order(uint32_t *low, uint32_t *high) {
    uint32_t step = (*high - *low) * opaque((int32_t)*high < (int32_t)*low);
    *low += step;
    *high -= step;
}

/* One layer over `size` keys, in which key i is compared with key i xor `partner`. */
INLINE void layer(uint32_t *x, unsigned size, unsigned partner) {
    UNROLL for (unsigned i = 0; i < size; i++) {
        if (i < (i ^ partner))
            order(&x[i], &x[i ^ partner]);
    }
}

/* Batcher's odd-even network, with 19 comparators. */
NOINLINE void sort_eights(any_u32 *keys, size_t count) {
    for (any_u32 *end = keys + count; keys < end; keys += 8) {
        uint32_t x[8];
        UNROLL for (int i = 0; i < 8; i++) x[i] = keys[i];
        layer(x, 8, 1);
        layer(x, 8, 2);
        order(&x[1], &x[2]);
        order(&x[5], &x[6]);
        layer(x, 8, 4);
        UNROLL for (int i = 2; i < 4; i++) order(&x[i], &x[i + 2]);
        UNROLL for (int i = 1; i < 7; i += 2) order(&x[i], &x[i + 1]);
        UNROLL for (int i = 0; i < 8; i++) keys[i] = x[i];
    }
}

/* log2(size) layers on each block of size * stride keys, ending with the one at distance `stride`.
 * A merge opens with a `mirrored` layer, which pairs each key with its mirror image in the block.
 */
INLINE void pass(any_u32 *keys, size_t count, size_t stride, unsigned size, bool mirrored) {
    unsigned half = size / 2;
    for (any_u32 *end = keys + count; keys < end; keys += size * stride) {
        any_u32 *low = keys, *high = keys + half * stride + (mirrored ? stride - 1 : 0);
        do {
            uint32_t x[8];
            UNROLL for (unsigned i = 0; i < half; i++) {
                x[i] = low[i * stride];
                x[half + i] = high[i * stride];
            }
            layer(x, size, mirrored ? size - 1 : half);
            if (size == 8)
                layer(x, size, 2);
            if (size >= 4)
                layer(x, size, 1);
            UNROLL for (unsigned i = 0; i < half; i++) {
                low[i * stride] = x[i];
                high[i * stride] = x[half + i];
            }
            high += mirrored ? -1 : 1;
        } while (++low != keys + stride);
    }
}

NOINLINE void open_merge(any_u32 *keys, size_t count, size_t stride, unsigned size) {
    if (size == 2)
        pass(keys, count, stride, 2, true);
    else if (size == 4)
        pass(keys, count, stride, 4, true);
    else
        pass(keys, count, stride, 8, true);
}

/* Constant strides turn every address into an offset. No others occur for up to 4,096 keys. */
NOINLINE void finish_merge(any_u32 *keys, size_t count, size_t stride) {
    if (stride > 64)
        pass(keys, count, 64, 8, false);
    if (stride > 8)
        pass(keys, count, 8, 8, false);
    pass(keys, count, 1, 8, false);
}

void soft_sort(any_u32 *keys, size_t count) {
    size_t padded = 8;
    while (padded < count)
        padded *= 2;
    for (size_t i = count; i < padded; i++)
        keys[i] = INT32_MAX;

    sort_eights(keys, count);
    for (size_t stride = 8; stride < padded; stride *= 8) {
        for (unsigned size = 2; size <= 8 && size * stride <= padded; size *= 2) {
            open_merge(keys, count, stride, size);
            finish_merge(keys, count, stride);
        }
    }
}
