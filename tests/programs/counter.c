/* The cycle counter, carrying into its high half at every point of a reading. */
#include <stdio.h>

#include "platforms/platform.h"

static void preset(uint32_t below) {
    __asm__ volatile("csrw mcycle, x0\n csrw mcycleh, x0\n csrw mcycle, %0" : : "r"(-below));
}

static void nothing(void) {}

int main(void) {
    for (uint32_t below = 1; below < 500; below++) {
        uint32_t measured;
        preset(below);
        const uint64_t first = platform_cycles(), second = platform_cycles();
        preset(below);
        platform_measure(0, 0, 0, nothing, &measured);
        printf("%lu %lu %lu %lu %lu %lu\n", below, (uint32_t)(first >> 32), (uint32_t)first,
               (uint32_t)(second >> 32), (uint32_t)second, measured);
    }
    return 0;
}
