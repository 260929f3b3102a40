/* Decoding a public polynomial that comes in pieces, or rotated. Include it after ops.h. */
#pragma once

#include "ops/ops.h"

/* Room to put the 16-bit words of a public polynomial together. It is not erased. */
typedef struct staging staging;

/* Where to write those words, little-endian. There is room for RING_N, rounded up to a multiple
 * of 8. */
OPERATION uint8_t *poly_stage(staging *room, poly d);
/* d becomes the first `count` of those words, and zeros. The room is then free. */
OPERATION void poly_commit(staging *room, poly d, size_t count);

/* Unpack RING_N - 1 public fields and a zero, and rotate them down by one place: field 1 becomes
 * d[0], and field 0 becomes the last coefficient. The CPU reads `in`. */
OPERATION void poly_unpack_rotated(poly d, const uint8_t *in, unsigned width);

#ifdef OFFLOAD_FULL
#include "ops/staging/in_engine.h"
#else
#include "ops/staging/in_ram.h"
#endif
