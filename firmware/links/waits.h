/* Waiting for the engine in short steps. The CPU takes no interrupt while an instruction blocks,
 * and each of these blocks for at most 256 cycles. Between two steps, other tasks may run. */
#pragma once

#include "engine.h"

#define LINK_INLINE __attribute__((always_inline)) static inline

#ifdef KEMSOC_HOOKS
#include "call/cpu.h"
#include "call/hooks.h"
#define LINK_YIELDS 1

LINK_INLINE void link_yield(void) {
    kemsoc_yield();
#if LINK_USES_CUSTOM_INSTRUCTIONS
    /* Another task may have set the interrupt mask. */
    cpu_enable_cfu();
    cpu_await_cfu();
#endif
}
#else
#define LINK_YIELDS 0
LINK_INLINE void link_yield(void) {}
#endif

#define LINK_AWAIT(condition)                                                                      \
    while (!(condition)) {                                                                         \
        link_yield();                                                                              \
    }

LINK_INLINE void link_await_idle(void) { LINK_AWAIT(engine_wait_idle()); }

LINK_INLINE void link_await_moved(void) { LINK_AWAIT(engine_wait_moved()); }

/* These two only keep later instructions from blocking, so a CPU without interrupts skips them. */
LINK_INLINE void link_await_room(void) { LINK_AWAIT(!LINK_BOUNDS_WAITS || engine_wait_room()); }

LINK_INLINE void link_await_payload(void) {
    LINK_AWAIT(!LINK_BOUNDS_WAITS || engine_wait_payload());
}
