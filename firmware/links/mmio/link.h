/* The link of `mmio`: commands are stores to bus registers, and the CPU moves the payload. */
#pragma once

#include "links/bus_registers.h"
#include "links/copy.h"

#define LINK_USES_CUSTOM_INSTRUCTIONS 0
#define LINK_HAS_DMA 0
#define LINK_HAS_MOVER 0
#define LINK_DEFERS_RECEIVES 1
#define LINK_MAY_SPILL_REGISTERS 1

static inline void link_send(const uint8_t *bytes, size_t length) { copy_to_engine(bytes, length); }

static inline void link_receive(uint8_t *bytes, size_t length) { copy_from_engine(bytes, length); }
