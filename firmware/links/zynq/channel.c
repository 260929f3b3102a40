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

void channel_fail(uintptr_t channel, uint32_t status) {
    const char *cause = status & DMA_DECODE_ERROR  ? "failed: no memory has its address (DECERR)"
                        : status & DMA_SLAVE_ERROR ? "failed: the memory refused it (SLVERR)"
                        : status & DMA_HALTED      ? "failed: the channel is halted"
                                                   : "stalled: the memory or the engine is silent";
    printf("a DMA %s of %u bytes at %#x %s\n", channel == DMA_SEND ? "send" : "receive",
           REGISTER(channel + DMA_LENGTH), REGISTER(channel + DMA_ADDRESS), cause);
    halt(1, 0);
}
