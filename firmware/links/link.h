/* The link is the firmware's half of a coupling: it takes instructions and payload to the engine.
 *
 * This file is the interface. Each coupling implements it in the link.h of its own folder, and the
 * build names that header in LINK_HEADER. A build with no engine leaves LINK_HEADER undefined.
 *
 * A link defines the two functions below, and two macros that the intrinsics of engine.h use:
 *
 *   LINK_POST(id, rs1, rs2)    issues an instruction; the id must be a literal
 *   LINK_CALL(id, rs1, rs2)    issues an instruction and yields its result
 *
 * It also defines each of these properties as 0 or 1. Other code tests a property, and never the
 * name of a coupling.
 *
 *   LINK_USES_CUSTOM_INSTRUCTIONS    the CPU's custom instructions must be enabled before use
 *   LINK_HAS_DMA                     a bus master moves the payload
 *   LINK_HAS_MOVER                   that master is the engine's own, with the calls of mover.h
 *   LINK_DEFERS_RECEIVES             a scheme that runs ahead puts off receives, with deferred.h
 *   LINK_MAY_SPILL_REGISTERS         its functions may save the caller's registers on the stack
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "links/copy.h"

/* Whether to poll before an instruction that could block for long, and so hold off interrupts. The
 * Zynq's firmware has no interrupts, and each poll would cost it a round trip over AXI. */
#ifdef PLATFORM_A53
#define LINK_BOUNDS_WAITS 0
#else
#define LINK_BOUNDS_WAITS 1
#endif

/* Move the whole payload of the open transfer. Buffers may have any alignment, and no byte
 * outside them is touched. When a function returns, the caller may use the buffer again. */
static inline void link_send(const uint8_t *bytes, size_t length);
static inline void link_receive(uint8_t *bytes, size_t length);

#ifndef LINK_HEADER
#error "this build has no engine: choose a coupling that has one, such as si"
#else
#include LINK_HEADER

#if !defined(LINK_USES_CUSTOM_INSTRUCTIONS) || !defined(LINK_HAS_DMA) ||                           \
    !defined(LINK_HAS_MOVER) || !defined(LINK_DEFERS_RECEIVES) ||                                  \
    !defined(LINK_MAY_SPILL_REGISTERS)
#error "the link's header must define every property that links/link.h lists"
#endif
#endif
