/* Sparse polynomials from secret positions, with no secret address. The terms of poly.h apply. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "ops/common/compiler.h"

/* `candidates` fields of `width` bits, up to 16, are read. A field below share * positions names a
 * position: its remainder by `positions` if `modulo` is set, and otherwise its quotient by `share`.
 * Repeats are skipped. The first `plus` positions get 1 and the next `minus` get -1. With
 * `alternates`, those positions get 1 and -1 in turn instead. */
typedef struct {
    uint16_t positions, candidates, share, plus, minus;
    uint8_t width;
    bool big_endian, modulo, alternates;
} placing;

/* The scratch space holds two bits a position, in blocks of 128, and the unpacked candidates. */
#define SOFT_PLACE_SCRATCH(positions, candidates)                                                  \
    (((positions) + 127) / 128 * 32 + ((candidates) + 7) / 8 * 16)

/* The last argument of the two kernels below. With a constant `how`, the compiler does the
 * division. */
#define SOFT_PLACE_RECIPROCAL(how) ((1u << 31) / ((how).modulo ? (how).positions : (how).share) + 1)

/* d has n coefficients, at least `positions`; those without a sign become 0. */
void soft_scatter(int16_t *d, size_t n, const uint8_t *in, const placing *how, void *scratch,
                  uint32_t reciprocal);

/* d lists the first plus + minus positions, at most n, in the order found; the rest become 0. */
void soft_distinct(int16_t *d, size_t n, const uint8_t *in, const placing *how, void *scratch,
                   uint32_t reciprocal);

/* A bitmap of positions is a whole number of strips, each of which fits the CPU's registers. */
#define STRIP_WORDS 8
#define POSITION_WORDS(positions) (((positions) + 255) / 256 * STRIP_WORDS)

/* Sets the bit of each candidate that is below `positions`. */
void soft_mark(uint32_t *bitmap, size_t positions, const any_u16 *candidates, size_t count);
