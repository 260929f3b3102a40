/* The steps of AMD's simple polling example for its AXI DMA: flush the buffer with a barrier after
 * each line, start with three reads and three writes, poll, and flush a received buffer again. */
#include "links/zynq/channel.h"

void driver_start(void) {}

__attribute__((always_inline)) static inline void flush(const uint8_t *bytes, size_t length) {
    FOR_EACH_LINE(line, bytes, length) {
        FLUSH_LINE(line);
        BARRIER();
    }
}

__attribute__((always_inline)) static inline void transfer(uintptr_t channel, const uint8_t *bytes,
                                                           size_t length) {
    flush(bytes, length);
    if (!(REGISTER(channel + DMA_STATUS) & DMA_HALTED)) {
        channel_wait(channel);
    }
    REGISTER(channel + DMA_ADDRESS) = (uintptr_t)bytes;
    REGISTER(channel + DMA_CONTROL) |= DMA_RUN;
    REGISTER(channel + DMA_LENGTH) = length;
    channel_wait(channel);
}

void driver_send(const uint8_t *bytes, size_t length) { transfer(DMA_SEND, bytes, length); }

void driver_receive(uint8_t *bytes, size_t length) {
    transfer(DMA_RECEIVE, bytes, length);
    flush(bytes, length);
}
