#include "call/guard.h"

#include <string.h>

#include "ops/wipe.h"

call_state kemsoc_call;
size_t kemsoc_interrupt_stack_bytes = KEMSOC_DEFAULT_INTERRUPT_STACK_BYTES;

int call_do_duties(int status, size_t first_length, size_t second_length) {
    const uint32_t duties = kemsoc_call.duties;
    if (duties & (CALL_RANDOM_FAILED | CALL_ENGINE_REFUSED)) {
        const size_t lengths[CALL_OUTPUTS] = {first_length, second_length};
        for (size_t i = 0; i < CALL_OUTPUTS; i++) {
            if (lengths[i] != 0) {
                memset(kemsoc_call.outputs[i], 0, lengths[i]);
            }
        }
        status = duties & CALL_RANDOM_FAILED ? KEMSOC_RANDOM_FAILED : status < 0 ? status : -1;
    }

    const uintptr_t here = cpu_stack_pointer();
    size_t depth = here > kemsoc_call.deepest ? here - kemsoc_call.deepest : 0;
    if (duties & CALL_INTERRUPTIBLE) {
        /* The registers go first, so that an interrupt during the erasing saves no secret. */
        wipe_stack_top();
        depth += kemsoc_interrupt_stack_bytes;
        wipe_stack((depth + 31) / 32 * 32);
    }
    wipe_write_back((const void *)(here - depth), depth + WIPE_TOP_BYTES);
    return status;
}
