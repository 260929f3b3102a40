/* Waiting for the engine in short steps. The CPU takes no interrupt while an instruction blocks,
 * and each of these instructions blocks for at most 256 cycles. */
#pragma once

#include "engine.h"

__attribute__((always_inline)) static inline void await_room(void) {
    while (!engine_wait_room()) {
    }
}

__attribute__((always_inline)) static inline void await_idle(void) {
    while (!engine_wait_idle()) {
    }
}

__attribute__((always_inline)) static inline void await_payload(void) {
    while (!engine_wait_payload()) {
    }
}
