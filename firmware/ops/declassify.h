/* Saying which values that were computed from secrets may show. Include this after ops.h.
 *
 * These operations do nothing, except in the firmware of `kemsoc leak`. There the first run records
 * each declassified value, and the other runs get that value in place of their own. All runs then
 * have the same public outcomes, whatever their secrets, and must agree in every cycle. The
 * scheme's object code is the same in both firmwares: only the definitions of hooks.h differ.
 *
 * Declassify a value before it steers anything. A scheme must survive any value that a run of it
 * can record, and says in its `declassified` what it lets show.
 */
#pragma once

#include "ops/declassify/hooks.h"

#define LEAK_IS_EXAMINED __builtin_expect(declassify_is_examined, 0)

/* No transfer may still be writing these bytes. */
OPERATION void declassify_bytes(void *bytes, size_t length) {
    if (LEAK_IS_EXAMINED) {
        declassify_exchange(bytes, length);
    }
}

OPERATION bool declassify_flag(bool flag) {
    if (LEAK_IS_EXAMINED) {
        uint8_t byte = flag;
        declassify_exchange(&byte, 1);
        return byte;
    }
    return flag;
}

OPERATION void declassify_secret(secret s, size_t length) {
    if (LEAK_IS_EXAMINED) {
        _Alignas(4) uint8_t bytes[OPS_LONGEST_SECRET];
        secret_write(bytes, s, length);
        ops_await_transfers();
        declassify_exchange(bytes, length);
        secret_read(s, bytes, length);
        ops_await_transfers();
    }
}

/* A sampler in the engine skips candidates that the CPU never sees, so they cannot be exchanged.
 * Instead, `leak` does not compare the cycles between declassify_engine_time_begin and _end, and
 * the engine is idle at both. Put nothing there but the sampler. Below `full`, the software sampler
 * declassifies which candidates it skips. */
OPERATION void declassify_engine_time(bool begins) {
#ifdef OFFLOAD_FULL
    if (LEAK_IS_EXAMINED) {
        ops_await_transfers();
        await_idle();
        declassify_hide(begins);
    }
#else
    (void)begins;
#endif
}

OPERATION void declassify_engine_time_begin(void) { declassify_engine_time(true); }
OPERATION void declassify_engine_time_end(void) { declassify_engine_time(false); }
