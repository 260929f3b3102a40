/* What both drivers of the Zynq's DMA share. A channel is DMA_SEND or DMA_RECEIVE. */
#pragma once

#include "links/dma.h"
#include "memory_map.h"
#include "platforms/a53/a53.h"

/* Halt both channels, and forget their errors. */
void channels_reset(void);

/* Return once the transfer has ended. If it fails or stalls, say so and stop the firmware. */
void channel_wait(uintptr_t channel);

/* Each driver implements these three. driver_start runs once after a reset. The other two are
 * called only with lengths from 1 to DMA_LONGEST. */
void driver_start(void);
void driver_send(const uint8_t *bytes, size_t length);
void driver_receive(uint8_t *bytes, size_t length);
