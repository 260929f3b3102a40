/* Neither a wipe nor a reset erases the command queue, and the last commands of an exponentiation
 * tell of its exponent. */
#pragma once

#include "engine.h"

#define COMMAND_QUEUE_DEPTH 16

/* It needs a ring, and a wipe must follow. */
static inline void overwrite_queue(void) {
    for (unsigned i = 0; i < COMMAND_QUEUE_DEPTH; i++) {
        engine_check_scalar(0);
    }
}
