/* The payload of the command that was just issued. Part of ops.h.
 *
 * Here the link decides when the CPU moves which bytes. Under OPS_RUNS_AHEAD, a mover is only told
 * the buffer, and the other links put off their receives. Otherwise the bytes cross at once.
 *
 * A transfer may end before its command has run, so the command queue may fill up. At the level
 * `full`, each transfer therefore ends by waiting for room, as ops_make_room does.
 */
#pragma once

#include "engine.h"
#include "ops/engine/waits.h"

OPERATION void transfer_ends(void) {
#ifdef OFFLOAD_FULL
    await_room();
#endif
}

OPERATION void transfer_in(const uint8_t *in, size_t length) {
#if RECEIVES_ARE_DEFERRED
    deferred_send(in, length);
#elif MOVER_RUNS_BEHIND
    mover_start_send(in, length);
    transfer_ends();
#else
    link_send(in, length);
    transfer_ends();
#endif
}

OPERATION void transfer_out(uint8_t *out, size_t length) {
#if RECEIVES_ARE_DEFERRED
    if (length != 0) {
        deferred_note(out, length, NULL);
    }
#elif MOVER_RUNS_BEHIND
    mover_start_receive(out, length);
    transfer_ends();
#else
    link_receive(out, length);
    transfer_ends();
#endif
}

#if !LINK_HAS_DMA
/* Where the CPU carries the bytes, storing each word twice is cheaper than a second transfer. */
OPERATION void transfer_out_twice(uint8_t *out, uint8_t *copy, size_t length) {
#if RECEIVES_ARE_DEFERRED
    deferred_note(out, length, copy);
#else
    copy_from_engine_twice(out, copy, length);
    transfer_ends();
#endif
}
#endif

OPERATION void transfers_begin(void) {
#if RECEIVES_ARE_DEFERRED
    deferred_forget();
#endif
}

OPERATION void transfers_await(void) {
#if RECEIVES_ARE_DEFERRED
    deferred_collect_all();
#elif MOVER_RUNS_BEHIND
    mover_await_receives();
#endif
}

/* Fetch a payload of up to four bytes that the CPU itself needs. Other commands may come between
 * the payload's command and this call, but no transfer may. This waits for no later command, and
 * needs no flush of the cache. */
OPERATION uint32_t transfer_word_out(void) {
    await_payload();
    return engine_get();
}
