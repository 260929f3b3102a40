/* The engine's formats OCTAL_PAIRS and SIFTED_TRITS in software. The terms of poly.h apply. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* The bytes that soft_sift can drop. */
#define SOFT_MOST_SIFTED 127
#define SOFT_SIFT_SCRATCH(length) (4 * ((length) / 2 + 34))

/* Sets d[0..count-1], for an even count, and zeroes the rest. Missing bytes read as 0. */
void soft_unpack_octals(int16_t *d, size_t n, const uint8_t *in, size_t length, size_t count);

/* The reverse for ternary a, cut to `length` bytes. a has as many coefficients as those hold. */
void soft_pack_octals(uint8_t *out, size_t length, const int16_t *a);

/* Drops the first SOFT_MOST_SIFTED bytes that are 243 or more, and appends a zero for each. */
void soft_sift(uint8_t *bytes, size_t length, void *scratch);
