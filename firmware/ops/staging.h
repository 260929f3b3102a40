/* Polynomials whose bytes do not lie as a decoder wants them. Include it after ops.h. */
#pragma once

#include "ops/ops.h"

/* Room to put the 16-bit words of a public polynomial together. It is not erased. */
typedef struct staging staging;

/* Where to write them: up to RING_N, rounded up to a multiple of 8, little-endian. */
OPERATION uint8_t *poly_stage(staging *room, poly d);
/* d becomes the first `count` of those words, and zeros. */
OPERATION void poly_commit(staging *room, poly d, size_t count);

/* d = a / x modulo x^RING_N - 1, where poly_unpack would give a from RING_N - 1 public fields. */
OPERATION void poly_unpack_rotated(poly d, const uint8_t *in, unsigned width);

#ifdef OFFLOAD_FULL
#include "ops/staging/in_engine.h"
#else
#include "ops/staging/in_ram.h"
#endif
