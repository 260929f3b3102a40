/* Payload that a link's bus master moves, whatever its length. Programs normally call link_send and
 * link_receive, which choose between that master and the CPU.
 *
 * dma_send and dma_receive return false, having moved nothing, if the buffer is refused. The mover
 * refuses one that leaves main RAM or does not suit the open transfer. The Zynq's driver refuses a
 * length above DMA_LONGEST, and stops the firmware if a transfer fails or stalls.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef PLATFORM_A53

#ifdef __cplusplus
extern "C" {
#endif

bool dma_send(const uint8_t *bytes, size_t length);
bool dma_receive(uint8_t *bytes, size_t length);

#ifdef __cplusplus
}
#endif

#else

#include "engine.h"

static inline bool dma_send(const uint8_t *bytes, size_t length) {
    mover_send(bytes, length);
    return ENGINE_STATUS_CAUSE(engine_status()) != ENGINE_CAUSE_BAD_BUFFER;
}

static inline bool dma_receive(uint8_t *bytes, size_t length) {
    mover_receive(bytes, length);
    return ENGINE_STATUS_CAUSE(engine_status()) != ENGINE_CAUSE_BAD_BUFFER;
}

#endif
