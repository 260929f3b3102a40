/* Sparse polynomials from secret positions. Include it after ops.h.
 *
 * `how` is a constant, with at most RING_N positions; soft/place.h gives its meaning. Time and
 * addresses depend on it alone. If too few candidates hit, the weight is lower than was asked for.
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

#ifdef OFFLOAD_FULL
#include "ops/placing/in_engine.h"
#else
#include "ops/placing/in_ram.h"
#endif
