/* Encodings of n digits whose radix is no power of two. Part of ops.h. */
#pragma once

/* One pass of an encoding. It joins each group of `digits` digits into a number, and writes the low
 * `bytes` bytes of that. What remains of each number is a digit of the next pass. The last group
 * has its own numbers of digits and bytes, and the very last digit has its own radix. */
typedef struct {
    uint16_t count, groups, length; /* digits in, numbers out, bytes out */
    uint16_t radix, last_radix;
    uint8_t digits, bytes, last_digits, last_bytes;
} radix_pass;

/* A whole encoding of `length` bytes. NTRU Prime has a single pass in Round 1, and in Round 3 a
 * tree, whose passes each join pairs. firmware/rings/radix.py works them out. */
typedef struct {
    uint16_t length, pass_count;
    radix_pass passes[12];
} radix_code;

/* The digits are below the radix, whatever the bytes. */
OPERATION void poly_decode(poly d, const uint8_t *in, const radix_code *code);
/* Write the encoding of the digits a, or require it to be `expected`. Both may overwrite a. */
OPERATION void poly_encode(workspace *ws, uint8_t *out, poly a, const radix_code *code);
OPERATION void require_encoded(workspace *ws, const uint8_t *expected, poly a,
                               const radix_code *code);

#ifdef OFFLOAD_FULL
#include "ops/radix/in_engine.h"
#else
#include "ops/radix/in_ram.h"
#endif
