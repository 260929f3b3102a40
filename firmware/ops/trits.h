/* Ternary polynomials as the padding of an encryption. Include it after ops.h. */
#pragma once

#include "ops/ops.h"

/* 3-bit fields, most significant bit first, that each hold two digits of the first `count`
 * coefficients, an even number. Bits beyond `length` bytes read as 0. */
OPERATION void poly_unpack_octals(poly d, const uint8_t *in, size_t length, size_t count);
/* The first `length` bytes of those fields. The pair -1, -1 has none, and gives 0. */
OPERATION void poly_pack_octals(uint8_t *out, size_t length, poly a);

/* Absorb what poly_pack_be would write. */
OPERATION void hash_absorb_packed_be(workspace *ws, poly a, unsigned width, size_t count);
/* Squeeze `length` bytes, at least TRIT_BYTES(RING_N), drop up to 127 that are 243 or more, and
 * decode the others as poly_unpack_trits does. */
OPERATION void hash_sample_sifted(workspace *ws, poly d, size_t length);

typedef struct {
    uint32_t plus, minus;
} sign_counts;

/* The ones and the minus ones of ternary a. They are as secret as a. */
OPERATION sign_counts poly_count_signs(poly a);

#ifdef OFFLOAD_FULL
#include "ops/trits/in_engine.h"
#else
#include "ops/trits/in_ram.h"
#endif
