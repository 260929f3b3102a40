/* The link of `si`: commands are custom instructions, and the CPU moves the payload. */
#pragma once

#include "links/copy.h"
#include "links/custom_instructions.h"

#define LINK_USES_CUSTOM_INSTRUCTIONS 1
#define LINK_HAS_DMA 0
#define LINK_HAS_MOVER 0
#define LINK_DEFERS_RECEIVES 1
#define LINK_MAY_SPILL_REGISTERS 0

static inline void link_send(const uint8_t *bytes, size_t length) { copy_to_engine(bytes, length); }

static inline void link_receive(uint8_t *bytes, size_t length) { copy_from_engine(bytes, length); }
