/* What every function of the API does around its scheme's code, which is called the body.
 *
 * The guard keeps other calls out, keeps outputs apart from inputs, and cleans up after failures
 * and interrupts. With cold caches code size is time, so only the tests are inlined, and whatever
 * they find is handled in guard.c and overlap.c.
 */
#pragma once

#include "call/call.h"
#include "call/state.h"

#ifdef ENGINE_UNITS_NEEDED
#include "engine.h"
#endif

#define CALL_INLINE __attribute__((always_inline)) static inline
#define CALL_MOST_BUFFERS 5

typedef struct {
    void *start;
    size_t length;
} call_buffer;

#define CALL_NO_BUFFER ((call_buffer){NULL, 0})

/* Passes a call's buffers to a scheme's function: two outputs, then three inputs. That function
 * must not be inlined, since only its return takes the secrets out of the callee-saved registers.
 */
typedef int call_body(const call_buffer at[CALL_MOST_BUFFERS]);

/* Run the body with copies in place of the buffers that overlap, or return KEMSOC_OVERLAP. */
__attribute__((cold)) int call_on_copies(call_body *body, const call_buffer at[CALL_MOST_BUFFERS]);

/* Do the call's duties, and return its status. A failure zeroes the outputs, of these lengths. */
__attribute__((cold)) int call_do_duties(int status, size_t first_length, size_t second_length);

CALL_INLINE bool call_buffers_overlap(call_buffer a, call_buffer b) {
    /* Only to spare the code: the formula finds no overlap with CALL_NO_BUFFER either. */
    const bool is_missing = a.start == NULL || b.start == NULL;
    if (__builtin_constant_p(is_missing) && is_missing) {
        return false;
    }
    return (uintptr_t)a.start - (uintptr_t)b.start + a.length - 1 < a.length + b.length - 1;
}

/* Returns false if another call is under way. */
CALL_INLINE bool call_begin(void) {
#ifdef LINK_SI
    /* The rest of this function is long enough for it to take effect. */
    cpu_enable_cfu();
#endif
    uint32_t interrupts;
    if (__builtin_expect(cpu_test_and_set(&kemsoc_call.is_under_way, &interrupts), 0)) {
        return false;
    }
    kemsoc_call.duties = interrupts | CALL_FIRST_DUTIES;
    kemsoc_call.deepest = cpu_stack_pointer();
    return true;
}

CALL_INLINE int call_end(int status, size_t first_length, size_t second_length) {
    if (__builtin_expect(kemsoc_call.duties != 0, 0)) {
#ifdef ENGINE_UNITS_NEEDED
        /* A body that is written in plain C, or that returns early, has not wiped the engine. */
        if (kemsoc_call.duties & CALL_ENGINE_UNWIPED) {
            call_note_wipe(ENGINE_STATUS_CAUSE(engine_wipe()) != ENGINE_CAUSE_NONE);
        }
#endif
        status = call_do_duties(status, first_length, second_length);
    }
    __asm__ volatile("" ::: "memory");
    kemsoc_call.is_under_way = 0;
    return status;
}

CALL_INLINE bool call_overlaps_any(call_buffer output, call_buffer a, call_buffer b,
                                   call_buffer c) {
    return call_buffers_overlap(output, a) || call_buffers_overlap(output, b) ||
           call_buffers_overlap(output, c);
}

/* A whole call, with the outputs `first` and `second` and the inputs a, b and c. They are separate
 * arguments because the compiler would not keep an array of them in registers. */
CALL_INLINE int call_guarded(call_body *body, call_buffer first, call_buffer second, call_buffer a,
                             call_buffer b, call_buffer c) {
    if (!call_begin()) {
        return KEMSOC_BUSY;
    }
    kemsoc_call.outputs[0] = first.start;
    kemsoc_call.outputs[1] = second.start;
    const bool overlaps = call_buffers_overlap(first, second) ||
                          call_overlaps_any(first, a, b, c) || call_overlaps_any(second, a, b, c);
    const int status = overlaps ? call_on_copies(body, (call_buffer[]){first, second, a, b, c})
                                : body((call_buffer[]){first, second, a, b, c});
    return call_end(status, first.length, second.length);
}
