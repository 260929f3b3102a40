/* Encodings of n digits whose radix is no power of two. Part of ops.h. */
#pragma once

/* One pass makes each `digits` digits a number and writes its low `bytes` bytes. What is left of
 * the numbers are the next pass's digits. The last group and the very last digit may differ. */
typedef struct {
    uint16_t count, groups, length; /* digits in, numbers out, bytes out */
    uint16_t radix, last_radix;
    uint8_t digits, bytes, last_digits, last_bytes;
} radix_pass;

/* Round 1's groups are a single pass, and Round 3's tree is many, of pairs. The catalogue works
 * them out, in firmware/rings/radix.py. */
typedef struct {
    uint16_t length, pass_count;
    radix_pass passes[12];
} radix_code;

/* Any bytes give digits below the radix. */
OPERATION void poly_decode(poly d, const uint8_t *in, const radix_code *code);
/* These two leave a unspecified. */
OPERATION void poly_encode(workspace *ws, uint8_t *out, poly a, const radix_code *code);
OPERATION void require_encoded(workspace *ws, const uint8_t *expected, poly a,
                               const radix_code *code);

#ifdef OFFLOAD_FULL
#include "ops/radix/in_engine.h"
#else
#include "ops/radix/in_ram.h"
#endif
