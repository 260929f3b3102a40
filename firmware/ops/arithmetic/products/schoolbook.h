/* The quadratic products of reference software, for `--baseline schoolbook`.
 *
 * Unless stated, each has the contract of the function in poly.h or prime_kernels.h whose name
 * lacks "schoolbook", and needs no more scratch space.
 */
#pragma once

#include <stdbool.h>

#include "ops/prime/prime_kernels.h"

void soft_schoolbook_mul(int16_t *d, const int16_t *a, const int16_t *b, size_t n, uint32_t modulus,
                         void *scratch);

void soft_schoolbook_prime_mul(int16_t *d, const int16_t *a, const int16_t *small, size_t n,
                               const soft_prime *q, void *scratch);

void soft_schoolbook_prime_mul3(int16_t *d, const int16_t *a, const int16_t *b, size_t n,
                                void *scratch);

/* d = a * b mod (2^16, x^n + 1), plus d if `accumulate`. It needs 8n bytes of scratch space. */
void soft_schoolbook_negacyclic(int16_t *d, const int16_t *a, const int16_t *b, bool accumulate,
                                size_t n, void *scratch);
