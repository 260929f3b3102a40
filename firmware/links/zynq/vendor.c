/* The steps of AMD's simple polling example for its AXI DMA: flush the buffer with a barrier after
 * each line, start with three reads and three writes, poll, and flush a received buffer again. */
#include "links/zynq/channel.h"

void dma_start(void) {}

INLINED void flush(const uint8_t *bytes, size_t length) {
    FOR_EACH_LINE(line, bytes, length) {
        FLUSH_LINE(line);
        BARRIER();
    }
}

INLINED void transfer(uintptr_t channel, const uint8_t *bytes, size_t length) {
    flush(bytes, length);
    if (!(REGISTER(channel + DMA_STATUS) & DMA_HALTED)) {
        channel_wait(channel);
    }
    REGISTER(channel + DMA_ADDRESS) = (uintptr_t)bytes;
    REGISTER(channel + DMA_CONTROL) |= DMA_RUN;
    REGISTER(channel + DMA_LENGTH) = length;
    channel_wait(channel);
}

bool dma_send(const uint8_t *bytes, size_t length) {
    if (length == 0 || length > DMA_LONGEST) {
        return length == 0;
    }
    transfer(DMA_SEND, bytes, length);
    return true;
}

bool dma_receive(uint8_t *bytes, size_t length) {
    if (length == 0 || length > DMA_LONGEST) {
        return length == 0;
    }
    transfer(DMA_RECEIVE, bytes, length);
    flush(bytes, length);
    return true;
}
