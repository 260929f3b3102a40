/* The workspace at the level `full`: polynomials stay in the engine. Part of ops.h. */
#pragma once

#include "call/state.h"
#include "engine.h"
#include "ops/engine/ring.h"
#include "ops/engine/transfers.h"
#include "ops/engine/waits.h"
#include "ops/wipe.h"
#include "ops/workspace/coins.h"

/* Handles count upward, since a wipe takes longer the higher the registers that were used. */
#define SPARE_REGISTER 0
_Static_assert(1 + OPS_HANDLES <= ENGINE_REGISTERS_NEEDED, "too many polynomials");

/* As long as no function is given an address inside the workspace, the compiler knows every handle,
 * and each command's operands are constants. So a small coin buffer is static, which is safe
 * because only one call has the engine. A large one stays in the workspace, because each scheme of
 * a build would need RAM for its own. */
#define COINS_ARE_STATIC (OPS_COINS <= 128)

struct workspace {
    uint8_t registers_used;
    bool frames_are_wiped;
    size_t coins_used;
#if !COINS_ARE_STATIC
    coin_buffer coins;
#endif
};

OPERATION coin_buffer *coins_of(workspace *ws) {
#if COINS_ARE_STATIC
    static coin_buffer coins;
    (void)ws;
    return &coins;
#else
    return &ws->coins;
#endif
}

OPERATION void ops_begin(workspace *ws) {
    ws->registers_used = SPARE_REGISTER + 1;
    ws->frames_are_wiped = false;
    ws->coins_used = 0;
    transfers_begin();
    ring_whole();
}

/* Only the link's functions run below a scheme here, and their frames are small. A CPU that has run
 * ahead erases those frames while the engine still works. That is safe because the code that ends
 * the transfers has no frame. */
OPERATION int ops_end(workspace *ws) {
    if (MOVER_RUNS_BEHIND) {
        wipe_stack_top();
        ws->frames_are_wiped = true;
    } else if (RECEIVES_ARE_DEFERRED && !LINK_MAY_SPILL_REGISTERS) {
        wipe_top_frames();
        ws->frames_are_wiped = true;
    }
    transfers_await();
    const bool refused = ENGINE_STATUS_CAUSE(engine_wipe()) != ENGINE_CAUSE_NONE;
    call_body_ends(refused, WIPE_TOP_BYTES);
    coins_wipe(coins_of(ws), ws->coins_used);
    if (!ws->frames_are_wiped) {
        wipe_stack_top();
    } else if (!MOVER_RUNS_BEHIND) {
        wipe_registers();
    }
    return -refused;
}

OPERATION void ops_only_public_bytes_follow(workspace *ws) {
    /* Such a link's functions save none of their caller's registers, which may still be secret. */
    if (!LINK_MAY_SPILL_REGISTERS && !MOVER_RUNS_BEHIND && !RECEIVES_ARE_DEFERRED) {
        wipe_top_frames();
        ws->frames_are_wiped = true;
    }
}

OPERATION void ops_await_transfers(void) { transfers_await(); }

OPERATION void ops_make_room(void) { await_room(); }

OPERATION poly poly_new(workspace *ws) { return ws->registers_used++; }

OPERATION secret secret_new(workspace *ws) { return poly_new(ws); }

OPERATION const uint8_t *coins_take(workspace *ws, size_t length) {
#if MOVER_RUNS_BEHIND
    /* The mover may have yet to read the bytes that this request overwrites. */
    if (__builtin_expect(ws->coins_used != 0, 0)) {
        mover_await_sends();
    }
#endif
    return coins_draw(coins_of(ws), &ws->coins_used, length);
}

OPERATION void load(poly d, unsigned format, unsigned width, const uint8_t *in, size_t length,
                    size_t count) {
    engine_load(d, format, width, ENGINE_PORT_CPU, count, length);
    transfer_in(in, length);
}

OPERATION void store(uint8_t *out, size_t length, poly a, unsigned format, unsigned width,
                     size_t count) {
    engine_store(a, format, width, ENGINE_PORT_CPU, count, length);
    transfer_out(out, length);
}

/* The same bytes into two buffers. */
OPERATION void store_twice(uint8_t *out, uint8_t *copy, size_t length, poly a, unsigned format,
                           unsigned width, size_t count) {
#if LINK_HAS_DMA
    store(out, length, a, format, width, count);
    store(copy, length, a, format, width, count);
#else
    engine_store(a, format, width, ENGINE_PORT_CPU, count, length);
    transfer_out_twice(out, copy, length);
#endif
}

OPERATION void compare(const uint8_t *expected, size_t length, poly a, unsigned format,
                       unsigned width, size_t count) {
    engine_store(a, format, width, ENGINE_PORT_COMPARE, count, length);
    transfer_in(expected, length);
}
