/* How instructions and payload reach the engine. The build defines one LINK_ macro.
 *
 * LINK_POST(id, rs1, rs2) issues an instruction, and LINK_CALL(id, rs1, rs2) also yields its
 * result. The id must be a literal. Firmware uses them through the intrinsics of engine.h.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

#if defined(LINK_SI)
#include "links/si.h"
#elif defined(LINK_MMIO) || defined(LINK_DMA)
#include "links/mmio.h"
#else
#error "this build has no engine: choose the coupling si, mmio or dma"
#endif

/* Move the whole payload of the open transfer. Buffers may have any alignment, and no byte
 * outside them is touched. Each returns once the buffer is the caller's again. */
#ifdef LINK_DMA
void link_send(const uint8_t *bytes, size_t length);
void link_receive(uint8_t *bytes, size_t length);
#else
#include "links/copy.h"
#define link_send copy_to_engine
#define link_receive copy_from_engine
#endif
