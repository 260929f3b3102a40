/* Products of more than SOFT_MAX_N coefficients. The terms of poly.h apply. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define SOFT_LONG_MAX_N 1536

/* As SOFT_MUL_LEAF and SOFT_MUL_SCRATCH. */
#define SOFT_LONG_LEAF(n) ((n) <= 1088 ? 17 : (n) <= 1216 ? 19 : 24)
#define SOFT_LONG_SCRATCH(n) (1092 * SOFT_LONG_LEAF(n))

/* soft_mul for n up to SOFT_LONG_MAX_N, with a modulus that is a power of two. */
void soft_mul_long(int16_t *d, const int16_t *a, const int16_t *b, size_t n, uint32_t modulus,
                   void *scratch);
