/* Calls whose outputs overlap their inputs. A body writes its first output long before it has read
 * its last input, so the shorter buffer of each such pair is replaced by a copy on the stack. */
#include <string.h>

#include "call/guard.h"
#include "ops/wipe.h"

/* The supplied coins follow the call's own buffers. */
enum { SUPPLY = CALL_BUFFERS, BUFFERS };

typedef struct {
    void *start;
    size_t length;
    bool is_copied;
} buffer;

static size_t whole_words(size_t length) { return (length + 3) / 4 * 4; }

static bool overlap(const buffer *a, const buffer *b) {
    return b->length != 0 && call_overlap(a->start, a->length, b->start, b->length);
}

/* Returns the bytes that the copies take, or SIZE_MAX if two outputs overlap. */
static size_t choose_copies(buffer *all, size_t outputs) {
    size_t total = 0;
    for (buffer *output = all; output != all + outputs; output++) {
        for (buffer *other = output + 1; other != all + BUFFERS; other++) {
            if (!overlap(output, other)) {
                continue;
            }
            if (other < all + outputs) {
                return SIZE_MAX;
            }
            if (!output->is_copied && !other->is_copied) {
                buffer *const shorter = output->length < other->length ? output : other;
                shorter->is_copied = true;
                total += whole_words(shorter->length);
            }
        }
    }
    return total;
}

/* A body itself, so that it runs while no other call can draw from the supply. */
__attribute__((cold)) static int run_on_copies(void *a, void *b, buffer *all,
                                               const call_shape *shape, uintptr_t word) {
    struct random_supply_state *const supply = &random_supply_state;
    all[SUPPLY] = (buffer){(void *)supply->next, shape->draws_coins ? supply->left : 0, false};
    const size_t total = choose_copies(all, shape->outputs);
    if (total > KEMSOC_MOST_COPIED_BYTES) {
        return KEMSOC_OVERLAP;
    }

    uint32_t room[total / 4 + 1];
    uint8_t *unused = (uint8_t *)room;
    void *places[BUFFERS];
    call_reaches(WIPE_TOP_BYTES);
    for (size_t i = 0; i < BUFFERS; i++) {
        places[i] = all[i].start;
        if (all[i].is_copied) {
            /* An output is copied in too, because a body that refuses its input writes nothing. */
            places[i] = memcpy(unused, all[i].start, all[i].length);
            unused += whole_words(all[i].length);
        }
    }
    supply->next = places[SUPPLY];

    const int status = shape->body(places[0], places[1], places[2], places[3], word);

    for (size_t i = 0; i < shape->outputs; i++) {
        if (all[i].is_copied) {
            memcpy(i == 0 ? a : b, places[i], all[i].length);
        }
        /* A later call must not take this one's output for random bytes. */
        if (overlap(&all[i], &all[SUPPLY])) {
            supply->left = 0;
        }
    }
    wipe_words(room, total);
    wipe_stack_top();
    return status;
}

int call_run_on_copies(const void *a, const void *b, const void *c, const void *d, uintptr_t word,
                       const call_shape *shape) {
    const size_t *const length = shape->lengths;
    buffer all[BUFFERS] = {
        {(void *)a, length[0], false},
        {(void *)b, length[1], false},
        {(void *)c, length[2], false},
        {(void *)d, length[3], false},
    };
    return call_run(a, b, all, shape, word, CALL_BODY(run_on_copies), length[0],
                    shape->outputs == 2 ? length[1] : 0);
}
