/* Receives that the CPU has put off, for the links without a mover.
 *
 * The engine holds ENGINE_OUTPUT_BYTES of output, and takes further commands meanwhile. So the CPU
 * notes where each output belongs and issues the next commands. It collects the outputs later,
 * oldest first, by when the engine has made them and has more work in its queue.
 *
 * Only the call that is under way may use this.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "engine_constants.h"

typedef struct {
    _Alignas(16) uint8_t *bytes;
    uint8_t *copy;
    size_t length;
} deferred_receive;

/* `noted` and `collected` advance by the size of an entry, so that modulo the ring's size they are
 * offsets into it. `held_bytes` is what the open receives take in the engine, in whole words. */
extern struct deferred_state {
    _Alignas(32) size_t noted;
    size_t collected, held_bytes;
    deferred_receive ring[ENGINE_MOST_TRANSFERS];
} kemsoc_deferred;

/* Start a call. An earlier one may have returned early and left receives behind. */
__attribute__((always_inline)) static inline void deferred_forget(void) {
    kemsoc_deferred.noted = kemsoc_deferred.collected = kemsoc_deferred.held_bytes = 0;
}

/* This saves no register on the stack, and so may run after the stack has been erased. */
void deferred_collect_oldest(void);

__attribute__((always_inline)) static inline void deferred_collect_all(void) {
    while (kemsoc_deferred.collected != kemsoc_deferred.noted) {
        deferred_collect_oldest();
    }
}

/* The three below return once the engine has room for further commands. */

/* Note the newest command's receive, of at least a byte. A `copy` that is not NULL gets it too. */
void deferred_note(uint8_t *bytes, size_t length, uint8_t *copy);
/* Send the payload of the newest command, which must follow all earlier receives. */
void deferred_send(const uint8_t *bytes, size_t length);
/* Collect whatever is ready while there is no room. */
void deferred_await_room(void);
