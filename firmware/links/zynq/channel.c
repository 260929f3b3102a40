#include "links/zynq/channel.h"

#include <stdio.h>

void channels_reset(void) {
    const uint32_t start = REGISTER(TIMER_BUS_CYCLES);
    REGISTER(DMA_SEND + DMA_CONTROL) = DMA_RESET;
    while (REGISTER(DMA_SEND + DMA_CONTROL) & DMA_RESET) {
        if (REGISTER(TIMER_BUS_CYCLES) - start > REGISTER(TIMER_PATIENCE)) {
            puts("the DMA does not come out of its reset: load the bitstream again");
            halt(1, 0);
        }
    }
}

_Noreturn static void fail(uintptr_t channel, uint32_t status) {
    const char *cause = status & DMA_DECODE_ERROR  ? "failed: no memory has its address (DECERR)"
                        : status & DMA_SLAVE_ERROR ? "failed: the memory refused it (SLVERR)"
                        : status & DMA_HALTED      ? "failed: the channel is halted"
                                                   : "stalled: the memory or the engine is silent";
    printf("a DMA %s of %u bytes at %#x %s\n", channel == DMA_SEND ? "send" : "receive",
           REGISTER(channel + DMA_LENGTH), REGISTER(channel + DMA_ADDRESS), cause);
    halt(1, 0);
}

/* The timer is read only once in many polls, so that reading it seldom delays the last poll. */
void channel_wait(uintptr_t channel) {
    enum { POLLS_PER_TIMING = 256 };
    uint32_t status, polls = 0, start = 0;
    while (__builtin_expect(!((status = REGISTER(channel + DMA_STATUS)) & DMA_IDLE), 0)) {
        if (status & (DMA_FAILED | DMA_HALTED)) {
            fail(channel, status);
        }
        if (++polls == POLLS_PER_TIMING) {
            start = REGISTER(TIMER_BUS_CYCLES);
        } else if (polls % POLLS_PER_TIMING == 0 &&
                   REGISTER(TIMER_BUS_CYCLES) - start > REGISTER(TIMER_PATIENCE)) {
            fail(channel, status);
        }
    }
}

bool dma_send(const uint8_t *bytes, size_t length) {
    if (length != 0 && length <= DMA_LONGEST) {
        driver_send(bytes, length);
    }
    return length <= DMA_LONGEST;
}

/* If the CPU stored to one of the buffer's cache lines during a receive, writing that line back
 * would overwrite what arrived. The buffer may be on the stack, so a gap keeps the driver's own
 * stack frames out of the buffer's first line. */
bool dma_receive(uint8_t *bytes, size_t length) {
    if (length != 0 && length <= DMA_LONGEST) {
        void *const gap = __builtin_alloca(CACHE_LINE);
        driver_receive(bytes, length);
        __asm__ volatile("" : : "r"(gap) : "memory");
    }
    return length <= DMA_LONGEST;
}
