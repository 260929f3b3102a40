/* Something to debug. `mode` chooses how it ends. */
#include <stdint.h>
#include <stdio.h>

#include "api.h"

volatile uint32_t mode, spins;
uint8_t bytes[7] = {1, 2, 3, 4, 5, 6, 7};

static uint32_t square(uint32_t value) { return value * value; }

int main(void) {
    uint32_t total = 0;
    for (uint32_t i = 1; i <= 4; i++) {
        total += square(i);
    }
    printf("total %lu, last byte %u\n", (unsigned long)total, bytes[6]);
    while (mode == 1) {
        spins++;
    }
    if (mode == 2) {
        __asm__ volatile("unimp");
    }
    if (mode == 3) {
        *(volatile uint32_t *)0x1000 = 1;
    }
    return mode;
}
