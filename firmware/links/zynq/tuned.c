/* The channels run from the start, so a transfer is two stores and a poll. A range of cache lines
 * has one barrier, and lines that are sent stay in the cache. */
#include "links/zynq/channel.h"

void driver_start(void) {
    REGISTER(DMA_SEND + DMA_CONTROL) = DMA_RUN;
    REGISTER(DMA_RECEIVE + DMA_CONTROL) = DMA_RUN;
}

/* A receive needs the cleaning too: a dirty line could be evicted over what has arrived. */
__attribute__((always_inline)) static inline void transfer(uintptr_t channel, const uint8_t *bytes,
                                                           size_t length) {
    FOR_EACH_LINE(line, bytes, length) { CLEAN_LINE(line); }
    REGISTER(channel + DMA_ADDRESS) = (uintptr_t)bytes;
    BARRIER();
    REGISTER(channel + DMA_LENGTH) = length;
    channel_wait(channel);
}

void driver_send(const uint8_t *bytes, size_t length) { transfer(DMA_SEND, bytes, length); }

void driver_receive(uint8_t *bytes, size_t length) {
    transfer(DMA_RECEIVE, bytes, length);
    /* Lines are dropped only now, because the prefetcher may fetch any of them at any time. */
    BARRIER();
    FOR_EACH_LINE(line, bytes, length) { FLUSH_LINE(line); }
    BARRIER();
}
