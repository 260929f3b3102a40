/* The link of `zynq`: commands are stores over AXI4-Lite, and an AXI DMA moves most payload. */
#pragma once

#include "links/bus_registers.h"
#include "links/copy.h"
#include "links/dma.h"

#define LINK_USES_CUSTOM_INSTRUCTIONS 0
#define LINK_HAS_DMA 1
#define LINK_HAS_MOVER 0
#define LINK_MAY_SPILL_REGISTERS 1

/* The tuned driver lets the CPU move payload that is shorter than this, because the CPU is faster
 * there in the nominal timing model; tests/zynq/test_zynq_link.py checks that. The vendor's example
 * always uses the DMA. */
#ifdef DRIVER_VENDOR
#define DMA_SHORTEST 1
#define LINK_DEFERS_RECEIVES 0
#else
#define DMA_SHORTEST 17
#define LINK_DEFERS_RECEIVES 1
#endif

static inline void link_send(const uint8_t *bytes, size_t length) {
    if (length < DMA_SHORTEST) {
        copy_to_engine(bytes, length);
    } else {
        dma_send(bytes, length);
    }
}

static inline void link_receive(uint8_t *bytes, size_t length) {
    if (length < DMA_SHORTEST) {
        copy_from_engine(bytes, length);
    } else {
        dma_receive(bytes, length);
    }
}
