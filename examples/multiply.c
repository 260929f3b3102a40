/* Multiply two polynomials with the engine's intrinsics, and check the product.
 *
 *     ./kemsoc run examples/multiply.c --profile
 */
#include <stdio.h>

#include "engine.h"
#include "platforms/platform.h"

enum { N = 101, Q = 2048 };
enum { A, B, PRODUCT }; /* engine registers */

static int16_t a[N], b[N], product[N];

static void send(uint8_t destination, const int16_t *coefficients) {
    engine_load(destination, ENGINE_FORMAT_BITS, 16, ENGINE_PORT_CPU, N, 2 * N);
    link_send((const uint8_t *)coefficients, 2 * N);
}

int main(void) {
    for (int i = 0; i < N; i++) {
        a[i] = 7 * i + 1;
        b[i] = i % 3 - 1;
    }

    const uint64_t start = platform_cycles();
    engine_ring(N, Q);
    send(A, a);
    send(B, b);
    engine_multiply(PRODUCT, A, B, ENGINE_MODULUS_Q);
    engine_store(PRODUCT, ENGINE_FORMAT_BITS, 16, ENGINE_PORT_CPU, N, 2 * N);
    link_receive((uint8_t *)product, 2 * N);
    const uint64_t cycles = platform_cycles() - start;

    for (int k = 0; k < N; k++) {
        int sum = 0;
        for (int j = 0; j < N; j++) {
            sum += a[k >= j ? k - j : k - j + N] * b[j];
        }
        if ((sum - product[k]) % Q != 0) {
            printf("coefficient %d is wrong\n", k);
            return 1;
        }
    }
    printf("the product is right, and took %llu cycles\n", (unsigned long long)cycles);
    return 0;
}
