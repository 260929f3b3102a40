/* Calls whose outputs overlap their inputs. A body writes its first output long before it has read
 * its last input, so the shorter buffer of each such pair is replaced by a copy on the stack. */
#include <string.h>

#include "call/guard.h"
#include "ops/wipe.h"
#include "random/supply.h"

static size_t whole_words(size_t length) { return (length + 3) / 4 * 4; }

/* Returns the bytes that the copies take, or SIZE_MAX if two outputs overlap. */
static size_t choose_copies(const call_buffer *at, bool *is_copied) {
    size_t total = 0;
    for (size_t output = 0; output < CALL_OUTPUTS; output++) {
        for (size_t other = output + 1; other < CALL_MOST_BUFFERS; other++) {
            if (!call_buffers_overlap(at[output], at[other])) {
                continue;
            }
            if (other < CALL_OUTPUTS) {
                return SIZE_MAX;
            }
            if (!is_copied[output] && !is_copied[other]) {
                const size_t shorter = at[output].length < at[other].length ? output : other;
                is_copied[shorter] = true;
                total += whole_words(at[shorter].length);
            }
        }
    }
    return total;
}

int call_on_copies(call_body *body, const call_buffer given[CALL_MOST_BUFFERS]) {
    bool is_copied[CALL_MOST_BUFFERS] = {false};
    const size_t total = choose_copies(given, is_copied);
    if (total > KEMSOC_MOST_COPIED_BYTES) {
        return KEMSOC_OVERLAP;
    }

    uint32_t room[total / 4 + 1];
    uint8_t *unused = (uint8_t *)room;
    call_buffer at[CALL_MOST_BUFFERS];
    bool overwrites_supply = false;
    call_reaches(WIPE_TOP_BYTES);
    for (size_t i = 0; i < CALL_MOST_BUFFERS; i++) {
        at[i] = given[i];
        if (is_copied[i]) {
            /* An output is copied in too, because a body that refuses its input writes nothing. */
            at[i].start = memcpy(unused, at[i].start, at[i].length);
            unused += whole_words(at[i].length);
        }
        if (i < CALL_OUTPUTS) {
            overwrites_supply |= call_buffers_overlap(given[i], random_supplied());
        } else if (given[i].start == random_supplied().start &&
                   given[i].length == random_supplied().length) {
            random_supply_state.next = at[i].start;
        }
    }

    const int status = body(at);

    for (size_t i = 0; i < CALL_OUTPUTS; i++) {
        if (is_copied[i]) {
            memcpy(given[i].start, at[i].start, at[i].length);
        }
    }
    /* A later call must not take this one's output for random bytes. */
    if (overwrites_supply) {
        random_supply_state.left = 0;
    }
    wipe_words(room, total);
    wipe_stack_top();
    return status;
}
