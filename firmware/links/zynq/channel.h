/* What both drivers of the Zynq's DMA share. A channel is DMA_SEND or DMA_RECEIVE.
 *
 * A buffer's first and last cache lines may hold other data, the stack's included. A store there
 * during a receive would later overwrite what the DMA brought, so a driver makes no call and no
 * store between its cache operations: all of this is inlined.
 */
#pragma once

#include "links/dma.h"
#include "memory_map.h"
#include "platforms/a53/a53.h"

#define INLINED __attribute__((always_inline)) static inline

/* Halt both channels, and forget their errors. */
void channels_reset(void);

/* Whatever the driver does once, after that. */
void dma_start(void);

_Noreturn void channel_fail(uintptr_t channel, uint32_t status);

/* Return once the transfer has ended. The timer is read only once in many polls, so that it
 * seldom delays the one that succeeds. */
INLINED void channel_wait(uintptr_t channel) {
    enum { POLLS_PER_TIMING = 256 };
    uint32_t status, polls = 0, start = 0;
    while (__builtin_expect(!((status = REGISTER(channel + DMA_STATUS)) & DMA_IDLE), 0)) {
        if (status & (DMA_FAILED | DMA_HALTED)) {
            channel_fail(channel, status);
        }
        if (++polls == POLLS_PER_TIMING) {
            start = REGISTER(TIMER_BUS_CYCLES);
        } else if (polls % POLLS_PER_TIMING == 0 &&
                   REGISTER(TIMER_BUS_CYCLES) - start > REGISTER(TIMER_PATIENCE)) {
            channel_fail(channel, status);
        }
    }
}
