/* For calls.c: LiteX's reset register stops the SoC in the middle of a call. */
#include "calls.h"

MAILBOX uint32_t cycles_to_reset;

__attribute__((aligned(4))) static void reset(void) {
    for (;;) {
        *(volatile uint32_t *)CTRL_BASE = 1;
    }
}

void before_calls(void) { start_timer(reset, cycles_to_reset); }
