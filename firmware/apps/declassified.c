/* The hooks of ops/declassify.h in the firmware of `kemsoc leak`. bench/measuring/leaks.py is the
 * other side. */
#include <stdint.h>

#include "apps/mailbox.h"
#include "ops/declassify/hooks.h"

const bool declassify_is_examined = true;

/* All ones to replace each value by the one in `declassified_bytes`, or 0 to record it there. */
MAILBOX uint8_t declassified_replay;
/* This goes on counting when `declassified_bytes` is full. */
MAILBOX uint32_t declassified_length;
MAILBOX uint8_t declassified_bytes[16384];

/* Recording and replaying take the same path, since their runs are compared. */
void declassify_exchange(void *bytes, size_t length) {
    const uint32_t start = declassified_length;
    const uint8_t replay = declassified_replay;
    uint8_t *const own = bytes;
    declassified_length += length;
    if (declassified_length <= sizeof declassified_bytes) {
        uint8_t *const recorded = declassified_bytes + start;
        for (size_t i = 0; i < length; i++) {
            own[i] = recorded[i] = (recorded[i] & replay) | (own[i] & ~replay);
        }
    }
}

/* The CPU ignores these two instructions, and sim/harness/observation.hpp watches for them. */
void declassify_hide(bool hidden) {
    if (hidden) {
        __asm__ volatile("slti x0, x0, 1");
    } else {
        __asm__ volatile("slti x0, x0, 2");
    }
}
