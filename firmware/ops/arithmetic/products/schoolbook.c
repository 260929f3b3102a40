/* One multiplication for each pair of coefficients, and one reduction for each sum. */
#include "ops/arithmetic/products/schoolbook.h"

#include "ops/common/centre.h"
#include "ops/common/modular.h"

/* The 2n - 1 coefficients of a * b mod 2^32, and a zero after them. */
NOINLINE void convolve(any_u32 *product, const int16_t *a, const int16_t *b, size_t n) {
    for (size_t k = 0; k < 2 * n; k++) {
        size_t first = k < n ? 0 : k - n + 1, end = k < n ? k + 1 : n;
        uint32_t sum = 0;
        for (size_t i = first; i < end; i++)
            sum += (uint32_t)(a[i] * b[k - i]);
        product[k] = sum;
    }
}

/* Coefficient i mod x^n - x - 1, where x^(n + i) = x^(i + 1) + x^i. */
INLINE int32_t folded(const any_u32 *product, size_t i, size_t n) {
    return (int32_t)(product[i] + product[n + i] + (i ? product[n + i - 1] : 0));
}

void soft_schoolbook_mul(int16_t *d, const int16_t *a, const int16_t *b, size_t n, uint32_t modulus,
                         void *scratch) {
    any_u32 *product = scratch;
    centring c = centring_for(modulus);
    convolve(product, a, b, n);
    for (size_t i = 0; i < n; i++)
        d[i] = (int16_t)centre(c, (int32_t)(product[i] + product[n + i]));
}

void soft_schoolbook_prime_mul(int16_t *d, const int16_t *a, const int16_t *small, size_t n,
                               const soft_prime *q, void *scratch) {
    convolve(scratch, a, small, n);
    for (size_t i = 0; i < n; i++)
        d[i] = (int16_t)centred_wide(*q, folded(scratch, i, n));
}

void soft_schoolbook_prime_mul3(int16_t *d, const int16_t *a, const int16_t *b, size_t n,
                                void *scratch) {
    centring c = centring_mod3();
    convolve(scratch, a, b, n);
    for (size_t i = 0; i < n; i++)
        d[i] = (int16_t)centre(c, folded(scratch, i, n));
}

void soft_schoolbook_negacyclic(int16_t *d, const int16_t *a, const int16_t *b, bool accumulate,
                                size_t n, void *scratch) {
    any_u32 *product = scratch;
    convolve(product, a, b, n);
    for (size_t i = 0; i < n; i++)
        d[i] = (int16_t)(product[i] - product[n + i] + (accumulate ? d[i] : 0));
}
