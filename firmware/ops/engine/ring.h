/* Telling the engine the ring, at every level. Part of ops.h. */
#pragma once

#include "engine.h"

/* `ring` takes only a power of two. An odd q is set by `ring_prime` or `roots`. */
#define POWER_OF_TWO_Q (RING_PRIME || RING_NTT || RING_LONG_PRIME ? 1 << 16 : RING_Q)

OPERATION void ring_whole(void) {
    if (RING_PRIME) {
        engine_ring_prime(RING_N, (uint16_t)RING_Q);
    } else {
        engine_ring(RING_N, POWER_OF_TWO_Q);
    }
}

/* A command's time grows with n, so short work gets a ring of its own size until ring_whole. */
OPERATION void ring_part(size_t count) { engine_ring(count, POWER_OF_TWO_Q); }
