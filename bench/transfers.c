/* The cycles of one transfer of each length, in each direction, by this build's coupling. On `dma`
 * it is always the DMA that moves the payload, even where its driver would rather use the CPU. */
#include <stdio.h>

#include "engine.h"
#include "platforms/platform.h"

#ifdef LINK_DMA
#define SEND dma_send
#define RECEIVE dma_receive
#else
#define SEND copy_to_engine
#define RECEIVE copy_from_engine
#endif

enum { COEFFICIENTS = 1024, LONGEST = 2 * COEFFICIENTS, STEP = 8, LAST_FINE_LENGTH = 512 };

static _Alignas(32) uint8_t buffer[LONGEST];

static uint32_t measure(size_t length, int receives) {
    engine_ring(COEFFICIENTS, 2);
    if (receives) {
        engine_store(0, ENGINE_FORMAT_BITS, 16, ENGINE_PORT_CPU, length / 2, length);
    } else {
        engine_load(0, ENGINE_FORMAT_BITS, 16, ENGINE_PORT_CPU, length / 2, length);
    }
    uint32_t cycles;
    platform_measure(buffer, (void *)length, 0,
                     receives ? (void (*)(void))RECEIVE : (void (*)(void))SEND, &cycles);
    engine_sync();
    return cycles;
}

int main(void) {
    for (size_t length = STEP; length <= LONGEST;
         length += length < LAST_FINE_LENGTH ? STEP : LAST_FINE_LENGTH) {
        const uint32_t sending = measure(length, 0), receiving = measure(length, 1);
        printf("%u %lu %lu\n", length, sending, receiving);
    }
    return 0;
}
