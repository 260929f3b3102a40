/* The quadratic products of reference software, for `--baseline schoolbook`.
 *
 * Each has the contract of the function in poly.h or prime.h whose name lacks "schoolbook", and
 * needs no more scratch space.
 */
#pragma once

#include "ops/soft/prime.h"

void soft_schoolbook_mul(int16_t *d, const int16_t *a, const int16_t *b, size_t n, uint32_t modulus,
                         void *scratch);

void soft_schoolbook_prime_mul(int16_t *d, const int16_t *a, const int16_t *small, size_t n,
                               const soft_prime *q, void *scratch);

void soft_schoolbook_prime_mul3(int16_t *d, const int16_t *a, const int16_t *b, size_t n,
                                void *scratch);
