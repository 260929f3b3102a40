/* The transform and the products of the ring x^256 + 1 modulo 2^23 - 2^13 + 1, in portable C.
 *
 * A polynomial is 256 signed words. No branch or address depends on a coefficient.
 */
#pragma once

#include <stdbool.h>

#include "ops/common/compiler.h"

#define SOFT_LONG_N 256
#define SOFT_LONG_Q 8380417

typedef int32_t __attribute__((may_alias)) any_i32;

/* A root of magnitude below q / 2, and its quotient by q in units of 2^-32. */
typedef struct {
    int32_t root, fraction;
} soft_twiddle;

/* A factor's quotient by q in units of 2^-64: high 2^32 + low. */
typedef struct {
    uint32_t high;
    int32_t low;
} soft_long_scale;

/* The twiddles form a binary tree of eight layers. These are four layers of it, row by row. */
typedef soft_twiddle soft_subtree[15];

/* The scales are 2^32 / n, and that times the first twiddle. */
typedef struct {
    soft_subtree top, below[16];
    soft_long_scale scales[2];
} soft_long_ntt;

/* The transform of a. It takes magnitudes below q, and gives magnitudes below 10 q. d may be a. */
void soft_long_forward(any_i32 *d, const any_i32 *a, const soft_long_ntt *ntt);

/* d = a b / 2^32, plus d if `accumulate`. For a in [0, q) and a transform b, a product's magnitude
 * is below 0.53 q. For two transforms it is below 0.7 q. d may be a or b. */
void soft_long_product(any_i32 *d, const any_i32 *a, const any_i32 *b, bool accumulate);

/* The inverse transform of 2^32 a, for magnitudes below 15 q. It gives [0, q). d may be a. */
void soft_long_inverse(any_i32 *d, const any_i32 *a, const soft_long_ntt *ntt);

/* d += a. */
void soft_long_add(any_i32 *d, const any_i32 *a);

/* From [0, q) to (-q/2, q/2). */
void soft_long_centre(any_i32 *a);
