/* The tuned driver. The channels run from start-up, so a transfer takes two stores and a poll. One
 * barrier serves a whole range of cache lines, and lines that are sent stay in the cache. */
#include "links/zynq/channel.h"

void driver_start(void) {
    REGISTER(DMA_SEND + DMA_CONTROL) = DMA_RUN;
    REGISTER(DMA_RECEIVE + DMA_CONTROL) = DMA_RUN;
}

/* A receive cleans the cache too, or the eviction of a dirty line could overwrite what arrived. */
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
