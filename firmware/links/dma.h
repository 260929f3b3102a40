/* The interface of a DMA's driver, which dma/ and zynq/ each implement. Programs normally call
 * link_send and link_receive, which choose between the DMA and the CPU. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Each returns false, having moved nothing, if the length is above DMA_LONGEST or the buffer is
 * not in main RAM. On the Zynq, a transfer that fails or stalls stops the firmware instead. */
bool dma_send(const uint8_t *bytes, size_t length);
bool dma_receive(uint8_t *bytes, size_t length);

#ifdef __cplusplus
}
#endif
