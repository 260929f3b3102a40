/* How instructions and payload reach the engine. The build defines one LINK_ macro.
 *
 * LINK_POST(id, rs1, rs2) issues an instruction, and LINK_CALL(id, rs1, rs2) also yields its
 * result. The id must be a literal. Firmware uses them through the intrinsics of engine.h.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "links/copy.h"

#if defined(LINK_SI)
#include "links/custom_instructions.h"
#elif defined(LINK_MMIO) || defined(LINK_DMA) || defined(LINK_ZYNQ)
#include "links/bus_registers.h"
#else
#error "this build has no engine: choose the coupling si, mmio, dma or zynq"
#endif

/* Whether payload crosses without the CPU. */
#if defined(LINK_DMA) || defined(LINK_ZYNQ)
#define LINK_HAS_DMA 1
#else
#define LINK_HAS_DMA 0
#endif

/* Move the whole payload of the open transfer. Buffers may have any alignment, and no byte
 * outside them is touched. Each returns once the buffer is the caller's again. */
static inline void link_send(const uint8_t *bytes, size_t length);
static inline void link_receive(uint8_t *bytes, size_t length);

#ifdef LINK_DMA
#include "links/dma.h"

/* The DMA is faster at every length when sending. When receiving, its cache flush makes the CPU
 * faster up to 48 bytes, and for two whole blocks. tests/firmware/test_links.py measures both. */
static inline bool cpu_receives_faster(size_t length) { return length <= 48 || length == 64; }

/* A transfer that the DMA refuses stays open, which the engine then reports. */
static inline void link_send(const uint8_t *bytes, size_t length) { dma_send(bytes, length); }

static inline void link_receive(uint8_t *bytes, size_t length) {
    if (cpu_receives_faster(length)) {
        copy_from_engine(bytes, length);
    } else {
        dma_receive(bytes, length);
    }
}
#elif defined(LINK_ZYNQ)
#include "links/dma.h"

/* Below this length the tuned driver leaves payload to the CPU, which the nominal model makes
 * faster there; tests/zynq/test_zynq_link.py checks it. The vendor's example always uses the DMA.
 */
#ifdef DRIVER_VENDOR
#define DMA_SHORTEST 1
#else
#define DMA_SHORTEST 17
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
#else
static inline void link_send(const uint8_t *bytes, size_t length) { copy_to_engine(bytes, length); }

static inline void link_receive(uint8_t *bytes, size_t length) { copy_from_engine(bytes, length); }
#endif
