#include "ops/arithmetic/products/multiply.h"

#include "ops/common/poly.h"

void soft_mul(int16_t *d, const int16_t *a, const int16_t *b, size_t n, uint32_t modulus,
              void *scratch) {
    if (modulus == 3)
        soft_mul_ternary(d, a, b, n, scratch);
    else
        soft_mul_toom(d, a, b, n, modulus, scratch);
}
