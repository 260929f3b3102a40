/* Sparse polynomials from secret positions, with no secret address. The terms of poly.h apply. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* `candidates` fields of `width` bits, up to 16, are read. One below share * positions names a
 * position: itself modulo `positions`, or its quotient by `share`. Repeats are skipped. The first
 * `plus` positions get 1 and the next `minus` get -1, or as many get 1, -1, 1 and so on. */
typedef struct {
    uint16_t positions, candidates, share, plus, minus;
    uint8_t width;
    bool big_endian, modulo, alternates;
} placing;

/* Two bits a position, in blocks of 128, and the candidates as numbers. */
#define SOFT_PLACE_SCRATCH(positions, candidates)                                                  \
    (((positions) + 127) / 128 * 32 + ((candidates) + 7) / 8 * 16)

/* The last argument of both kernels, which a constant `how` folds so that no division is left. */
#define SOFT_PLACE_RECIPROCAL(how) ((1u << 31) / ((how).modulo ? (how).positions : (how).share) + 1)

/* d has n coefficients, at least `positions`; those without a sign become 0. */
void soft_scatter(int16_t *d, size_t n, const uint8_t *in, const placing *how, void *scratch,
                  uint32_t reciprocal);

/* d lists the first plus + minus positions, at most n, in the order found; the rest become 0. */
void soft_distinct(int16_t *d, size_t n, const uint8_t *in, const placing *how, void *scratch,
                   uint32_t reciprocal);
