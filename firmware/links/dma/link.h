/* The link of `dma`: commands are stores to bus registers, and a DMA moves most payload. */
#pragma once

#include "links/bus_registers.h"
#include "links/copy.h"
#include "links/dma.h"

#define LINK_USES_CUSTOM_INSTRUCTIONS 0
#define LINK_HAS_DMA 1
#define LINK_MAY_SPILL_REGISTERS 1

/* The DMA sends faster than the CPU at every length. A receive needs a cache flush, so the CPU is
 * faster below 40 bytes, and at 64 bytes, which are two whole blocks of its copy loop.
 * tests/firmware/test_links.py measures both directions. */
static inline bool cpu_receives_faster(size_t length) { return length < 40 || length == 64; }

/* If the DMA refuses a transfer, the transfer stays open, and the engine then reports an error. */
static inline void link_send(const uint8_t *bytes, size_t length) { dma_send(bytes, length); }

static inline void link_receive(uint8_t *bytes, size_t length) {
    if (cpu_receives_faster(length)) {
        copy_from_engine(bytes, length);
    } else {
        dma_receive(bytes, length);
    }
}
