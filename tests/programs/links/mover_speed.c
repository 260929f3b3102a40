/* Cycles of one transfer by the CPU, by the mover and by the link's choice, in each direction,
 * with cold caches. */
#include <stdio.h>

#include "engine.h"
#include "links/copy.h"
#include "platforms/platform.h"

static _Alignas(32) uint8_t buffer[16384];

#define ANY(function) ((void (*)(void))(function))

static uint32_t measure(void (*function)(void), size_t length, int receives) {
    uint32_t cycles;
    engine_ring(1024, 2);
    if (receives) {
        engine_store(0, ENGINE_FORMAT_BITS, 16, ENGINE_PORT_CPU, 1024, length);
    } else {
        engine_load(0, ENGINE_FORMAT_BITS, 16, ENGINE_PORT_CPU, 1024, length);
    }
    platform_measure(buffer, (void *)length, 0, function, &cycles);
    engine_sync();
    return cycles;
}

int main(void) {
    static const uint16_t lengths[] = {4, 8, 16, 24, 32, 40, 48, 64, 80, 96, 128, 256, 2048, 16384};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        printf("%u", lengths[i]);
        printf(" %lu", measure(ANY(copy_to_engine), lengths[i], 0));
        printf(" %lu", measure(ANY(mover_send), lengths[i], 0));
        printf(" %lu", measure(ANY(link_send), lengths[i], 0));
        printf(" %lu", measure(ANY(copy_from_engine), lengths[i], 1));
        printf(" %lu", measure(ANY(mover_receive), lengths[i], 1));
        printf(" %lu\n", measure(ANY(link_receive), lengths[i], 1));
    }
    return 0;
}
