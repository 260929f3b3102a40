/* Check the instruction that pointwise.patch adds, against the CPU's own arithmetic. */
#include <stdio.h>

#include "engine.h"

enum { N = 101, Q = 2048 };
enum { A, B, PRODUCT }; /* engine registers */

static int16_t a[N], b[N], product[N];

static void send(uint8_t destination, const int16_t *coefficients) {
    engine_load(destination, ENGINE_FORMAT_BITS, 16, ENGINE_PORT_CPU, N, 2 * N);
    link_send((const uint8_t *)coefficients, 2 * N);
}

int main(void) {
    for (int i = 0; i < N; i++) {
        a[i] = 19 * i - 1000;
        b[i] = 700 - 13 * i;
    }

    engine_ring(N, Q);
    send(A, a);
    send(B, b);
    engine_pointwise(PRODUCT, A, B, ENGINE_MODULUS_Q);
    engine_store(PRODUCT, ENGINE_FORMAT_BITS, 16, ENGINE_PORT_CPU, N, 2 * N);
    link_receive((uint8_t *)product, 2 * N);

    for (int i = 0; i < N; i++) {
        const int centred = ((a[i] * b[i] + Q / 2) & (Q - 1)) - Q / 2;
        if (product[i] != centred) {
            printf("coefficient %d is %d, and not %d\n", i, product[i], centred);
            return 1;
        }
    }
    printf("all %d products are right\n", N);
    return 0;
}
