/* Checks, and acting on them. Part of ops.h.
 *
 * Each check that fails makes the call a rejection. None returns its verdict: that stays in the
 * workspace, where only selections see it, unless the scheme asks for it.
 */
#pragma once

OPERATION void require_coefficient(workspace *ws, poly a, size_t index, int16_t value);
OPERATION void require_bounded(workspace *ws, poly a, uint16_t bound);
/* Ternary a has exactly `plus` ones and `minus` minus ones. */
OPERATION void require_weights(workspace *ws, poly a, size_t plus, size_t minus);
/* Ternary a has exactly `weight` coefficients that are not 0. */
OPERATION void require_weight(workspace *ws, poly a, size_t weight);
OPERATION void require_equal(workspace *ws, poly a, poly b, reduction m);
/* `expected` is what poly_pack or poly_pack_be would write. */
OPERATION void require_packed(workspace *ws, const uint8_t *expected, poly a, unsigned width,
                              size_t count);
OPERATION void require_packed_be(workspace *ws, const uint8_t *expected, poly a, unsigned width,
                                 size_t count);
OPERATION void require_secret(workspace *ws, const uint8_t *expected, secret s, size_t length);
/* `expected` is what hash_squeeze would write: an even number of bytes, from 4 to 2n. */
OPERATION void require_squeezed(workspace *ws, const uint8_t *expected, size_t length);

/* Replace `accepted`, or its first `count` coefficients, by `rejected` if any check has failed. */
OPERATION void secret_select(workspace *ws, secret accepted, secret rejected, size_t length);
OPERATION void poly_select(workspace *ws, poly accepted, poly rejected, size_t count);
/* Write `accepted`, or `rejected` or zeros if any check has failed. */
OPERATION void secret_output(workspace *ws, uint8_t *out, secret accepted, secret rejected,
                             size_t length);
OPERATION void secret_output_or_zeros(workspace *ws, uint8_t *out, secret accepted, size_t length);

/* A new secret whose first byte is 1, or 0 if any check has failed. */
OPERATION secret secret_verdict(workspace *ws);
/* The same byte, returned to the CPU. This also takes one of OPS_SECRETS. */
OPERATION uint32_t reveal_verdict(workspace *ws);

/* These two tell in mid-call whether all checks before verdict_prepare have passed, so use them
 * only for public input. Work between them keeps the engine busy while the CPU waits. It must make
 * no checks, and must leave `room` alone. */
OPERATION void verdict_prepare(workspace *ws, poly room);
OPERATION bool verdict_await(workspace *ws, poly room);

#ifdef OFFLOAD_FULL
#include "ops/verdict/in_engine.h"
#else
#include "ops/verdict/in_ram.h"
#endif

/* ops_end for explicit rejection: 0, -1 if a check has failed, or -2 if the engine refused a
 * command. A rejection takes as long as an acceptance. */
OPERATION int ops_end_with_verdict(workspace *ws) {
    const int result = (int)reveal_verdict(ws) - 1;
    return ops_end(ws) ? -2 : result;
}
