/* The cycle counter, carrying into its high half at every point of a reading. */
#include "apps/mailbox.h"
#include "platforms/platform.h"

/* For each distance from the carry: two readings, and the cycles of an empty function. */
MAILBOX struct {
    uint64_t first, second, measured;
} rows[499];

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
        rows[below - 1].first = first;
        rows[below - 1].second = second;
        rows[below - 1].measured = measured;
    }
    return 0;
}
