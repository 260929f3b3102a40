/* The one call that is under way, as a scheme's operations report to it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "call/cpu.h"

/* Each of these gives the end of a call more to do. Most calls end with none of them. */
enum {
    CALL_RANDOM_FAILED = 1,
    CALL_STACK_IN_CACHE = 2, /* the erased stack has yet to be written back to DDR */
    CALL_INTERRUPTIBLE = CPU_INTERRUPTS_ENABLED,
};

/* What the body's wipe of the engine has found. */
enum { CALL_ENGINE_ACCEPTED, CALL_ENGINE_REFUSED, CALL_ENGINE_UNWIPED };

#define CALL_OUTPUTS 2

typedef struct {
    void *start;
    size_t length;
} call_output;

typedef struct {
    /* The whole state then takes one line of the VexRiscv's data cache. */
    _Alignas(32) uint32_t is_under_way;
    uint8_t duties, engine;
    /* The lowest addresses of the stack that call_body_ends and call_reaches have reported. */
    uintptr_t body_reach, other_reach;
    call_output outputs[CALL_OUTPUTS];
} call_state;

extern call_state kemsoc_call;

/* The stack that the known-answer generator takes, with room to spare. */
#define CALL_RANDOMBYTES_STACK_BYTES 1024
/* The stack pointer from which the call has asked randombytes, until that returns; otherwise 0. */
extern uintptr_t call_drawing_frame;

/* Whether the caller runs inside the randombytes that a call has asked. This is false in another
 * task, which has another stack. It may be true in an interrupt handler on this stack, which is
 * safe because the call stands still until the handler returns. */
__attribute__((always_inline)) static inline bool call_is_drawing(void) {
    return call_drawing_frame != 0 &&
           call_drawing_frame - cpu_stack_pointer() < CALL_RANDOMBYTES_STACK_BYTES;
}

/* Say that the caller's callees take up to `bytes` of stack. */
__attribute__((always_inline)) static inline void call_reaches(size_t bytes) {
    const uintptr_t reach = cpu_stack_pointer() - bytes;
    if (reach < kemsoc_call.other_reach) {
        kemsoc_call.other_reach = reach;
    }
}

/* Say that the body has wiped the engine, whether that had refused a command, and how many bytes of
 * stack the body's callees take. */
__attribute__((always_inline)) static inline void call_body_ends(bool refused, size_t bytes) {
    kemsoc_call.body_reach = cpu_stack_pointer() - bytes;
    kemsoc_call.engine = refused ? CALL_ENGINE_REFUSED : CALL_ENGINE_ACCEPTED;
}

/* Do the duties that need no engine, and return the call's status. */
__attribute__((cold)) int call_do_duties(int status);
