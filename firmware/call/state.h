/* The one call that is under way, as a scheme's operations report to it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "call/cpu.h"

/* Each of these gives the end of a call more to do. Most calls end with none of them. */
enum {
    CALL_ENGINE_UNWIPED = 1,
    CALL_ENGINE_REFUSED = 2,
    CALL_RANDOM_FAILED = 4,
    CALL_INTERRUPTIBLE = CPU_INTERRUPTS_ENABLED,
    CALL_STACK_IN_CACHE = 16, /* the erased stack has yet to be written back to DDR */
};

#ifdef PLATFORM_A53
#define CALL_FIRST_DUTIES (CALL_ENGINE_UNWIPED | CALL_STACK_IN_CACHE)
#else
#define CALL_FIRST_DUTIES CALL_ENGINE_UNWIPED
#endif
#define CALL_OUTPUTS 2

typedef struct {
    /* The whole state then takes one line of the data cache. */
    _Alignas(32) uint32_t is_under_way;
    uint32_t duties;
    /* The lowest address of the stack that the call may have used. */
    uintptr_t deepest;
    void *outputs[CALL_OUTPUTS];
} call_state;

extern call_state kemsoc_call;

/* Say that the caller's callees take up to `bytes` of stack. */
__attribute__((always_inline)) static inline void call_reaches(size_t bytes) {
    const uintptr_t reach = cpu_stack_pointer() - bytes;
    if (reach < kemsoc_call.deepest) {
        kemsoc_call.deepest = reach;
    }
}

/* Say that the engine is wiped, and whether it had refused a command. */
__attribute__((always_inline)) static inline void call_note_wipe(bool refused) {
    kemsoc_call.duties =
        (kemsoc_call.duties & ~CALL_ENGINE_UNWIPED) | refused * CALL_ENGINE_REFUSED;
}
