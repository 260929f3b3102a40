/* For calls.c: LiteX's reset register stops the CPU and the engine in the middle of a call. */
#include "calls.h"

MAILBOX uint32_t cycles_to_reset;

__attribute__((aligned(4))) static void reset(void) {
    /* The register does not reset the DMA, which would wait for ever for an answer that was lost.
     */
    while (*(volatile uint32_t *)DMA_STATUS == DMA_BUSY) {
    }
    for (;;) {
        *(volatile uint32_t *)CTRL_BASE = 1;
    }
}

void before_calls(void) { start_timer(reset, cycles_to_reset); }
