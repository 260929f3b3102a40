/* The two routes behind soft_mul. */
#pragma once

#include <stddef.h>
#include <stdint.h>

void soft_mul_toom(int16_t *d, const int16_t *a, const int16_t *b, size_t n, uint32_t modulus,
                   void *scratch);

void soft_mul_ternary(int16_t *d, const int16_t *a, const int16_t *b, size_t n, void *scratch);
