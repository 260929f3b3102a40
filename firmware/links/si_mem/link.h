/* The link of `si-mem`: commands are custom instructions, and the mover carries the payload. */
#pragma once

#define LINK_USES_CUSTOM_INSTRUCTIONS 1
#define LINK_HAS_DMA 1
#define LINK_HAS_MOVER 1
#define LINK_DEFERS_RECEIVES 0
#define LINK_MAY_SPILL_REGISTERS 0

#include "links/custom_instructions.h"
/* The mover's code issues instructions, and so comes second. */
#include "links/mover.h"
