/* The cycles of one transfer of each length, in each direction, by this build's coupling. A mover
 * always carries the payload here, even where its link would rather use the CPU. */
#include <stdio.h>

#include "engine.h"
#include "platforms/platform.h"

#if LINK_HAS_MOVER
#define SEND mover_send
#define RECEIVE mover_receive
#else
#define SEND copy_to_engine
#define RECEIVE copy_from_engine
#endif

enum { COEFFICIENTS = 1024, LONGEST = 2 * COEFFICIENTS, STEP = 8, LAST_FINE_LENGTH = 512 };

static _Alignas(32) uint8_t buffer[LONGEST];

static void open_transfer(size_t length, int receives) {
    engine_sync();
    engine_ring(COEFFICIENTS, 2);
    if (receives) {
        engine_store(0, ENGINE_FORMAT_BITS, 16, ENGINE_PORT_CPU, length / 2, length);
    } else {
        engine_load(0, ENGINE_FORMAT_BITS, 16, ENGINE_PORT_CPU, length / 2, length);
    }
}

static uint32_t cold(size_t length, int receives) {
    uint32_t cycles;
    open_transfer(length, receives);
    platform_measure(buffer, (void *)length, 0,
                     receives ? (void (*)(void))RECEIVE : (void (*)(void))SEND, &cycles);
    return cycles;
}

/* The second of two, less what reading the counter takes. */
static uint32_t warm(size_t length, int receives) {
    uint32_t cycles = 0;
    for (volatile unsigned round = 0; round < 2; round++) {
        open_transfer(length, receives);
        const uint32_t before = platform_cycles(), start = platform_cycles();
        receives ? RECEIVE(buffer, length) : SEND(buffer, length);
        cycles = (uint32_t)platform_cycles() - start - (start - before);
    }
    return cycles;
}

int main(void) {
    for (size_t length = STEP; length <= LONGEST;
         length += length < LAST_FINE_LENGTH ? STEP : LAST_FINE_LENGTH) {
        printf("%u", length);
        for (int receives = 0; receives < 2; receives++) {
            printf(" %lu", cold(length, receives));
            printf(" %lu", warm(length, receives));
        }
        putchar('\n');
    }
    engine_sync();
    return 0;
}
