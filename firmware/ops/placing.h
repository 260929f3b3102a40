/* Sparse polynomials from secret positions. Include it after ops.h.
 *
 * `how` is a constant with at most RING_N positions, and placing/placing_kernels.h explains its
 * fields. Time and addresses depend on it alone. If the candidates name too few different
 * positions, the polynomial has a lower weight than was asked for.
 */
#pragma once

#include "ops/ops.h"
#include "ops/placing/placing_kernels.h"

#define PLACING_BYTES(how) FIELD_BYTES((how).candidates, (how).width)

/* The candidates are PLACING_BYTES(how) bytes of `in`, or of the running hash. */
OPERATION void poly_scatter(workspace *ws, poly d, const uint8_t *in, placing how);
OPERATION void hash_scatter(workspace *ws, poly d, placing how);
/* d[0] to d[plus + minus - 1] are the positions that those would use, in the order found. */
OPERATION void poly_distinct(workspace *ws, poly d, const uint8_t *in, placing how);
OPERATION void hash_distinct(workspace *ws, poly d, placing how);

/* Set the bit of each candidate that is below `positions`, in a bitmap of POSITION_WORDS(positions)
 * words. There are 2 to 1,024 candidates, and `positions` is from 2 to RING_N and below 1,024. This
 * awaits all transfers, and leaves secrets in the caller's stack frame. */
OPERATION void positions_mark(workspace *ws, uint32_t *bitmap, size_t positions,
                              const any_u16 *candidates, size_t count);

#ifdef OFFLOAD_FULL
#include "ops/placing/in_engine.h"
#else
#include "ops/placing/in_ram.h"
#endif
