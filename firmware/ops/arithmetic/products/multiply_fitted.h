/* Cyclic products whose leaves fit n as closely as they can. The terms of poly.h apply, for a
 * modulus that is a power of two and SOFT_FITTED_SCRATCH(n) bytes. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A product of 16 `leaf` < n <= 64 `leaf` coefficients. With `head_only`, the first 16 `leaf` and
 * the last are made, in about 4/7 of the time, and the others become 0. */
typedef void soft_product(int16_t *d, const int16_t *a, const int16_t *b, size_t n,
                          uint32_t modulus, bool head_only, void *scratch);

soft_product soft_mul_leaf_8, soft_mul_leaf_10, soft_mul_leaf_12, soft_mul_leaf_14,
    soft_mul_leaf_15, soft_mul_leaf_19;

/* The smallest of those leaves for n up to 1,216, and its function. A constant n links no other. */
#define SOFT_FITTED_MAX_N 1216
#define SOFT_FITTED(n, name)                                                                       \
    ((n) <= 512   ? name(8)                                                                        \
     : (n) <= 640 ? name(10)                                                                       \
     : (n) <= 768 ? name(12)                                                                       \
     : (n) <= 896 ? name(14)                                                                       \
     : (n) <= 960 ? name(15)                                                                       \
                  : name(19))
#define SOFT_LEAF_SIZE(leaf) leaf
#define SOFT_LEAF_FUNCTION(leaf) soft_mul_leaf_##leaf
#define SOFT_FITTED_SCRATCH(n) (1092 * SOFT_FITTED(n, SOFT_LEAF_SIZE))
