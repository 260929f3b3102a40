#include "links/deferred.h"

#include "engine.h"

struct deferred_state kemsoc_deferred;

static inline size_t whole_words(size_t length) { return (length + 3) / 4 * 4; }

static inline size_t open_receives(void) {
    return kemsoc_deferred.noted - kemsoc_deferred.collected;
}

__attribute__((noinline)) void deferred_collect_oldest(void) {
    const deferred_receive *const oldest =
        &kemsoc_deferred.ring[kemsoc_deferred.collected++ % ENGINE_MOST_TRANSFERS];
    kemsoc_deferred.held_bytes -= whole_words(oldest->length);
    if (!LINK_HAS_DMA && oldest->copy != NULL) {
        copy_from_engine_twice(oldest->bytes, oldest->copy, oldest->length);
    } else {
        link_receive(oldest->bytes, oldest->length);
    }
}

__attribute__((cold, noinline)) static void collect_until_room(void) {
    do {
        if (open_receives() != 0 && engine_wait_payload()) {
            deferred_collect_oldest();
        }
    } while (!engine_wait_room());
}

void deferred_await_room(void) {
    if (LINK_BOUNDS_WAITS && __builtin_expect(!engine_wait_room(), 0)) {
        collect_until_room();
    }
}

/* The engine takes the next command if the open receives fit its output queue, and leave a place
 * for one more transfer. */
void deferred_note(uint8_t *bytes, size_t length, uint8_t *copy) {
    if (length != 0) {
        kemsoc_deferred.ring[kemsoc_deferred.noted++ % ENGINE_MOST_TRANSFERS] =
            (deferred_receive){bytes, copy, length};
        kemsoc_deferred.held_bytes += whole_words(length);
    }
    while (kemsoc_deferred.held_bytes > ENGINE_OUTPUT_BYTES ||
           open_receives() == ENGINE_MOST_TRANSFERS) {
        deferred_collect_oldest();
    }
    deferred_await_room();
}

__attribute__((noinline)) static void collect_and_send(const uint8_t *bytes, size_t length) {
    deferred_collect_all();
    link_send(bytes, length);
}

void deferred_send(const uint8_t *bytes, size_t length) {
    if (open_receives() != 0) {
        collect_and_send(bytes, length);
    } else {
        link_send(bytes, length);
    }
    deferred_await_room();
}
