/* Polynomials from bytes and into bytes. Part of ops.h. */
#pragma once

/* Decoders and samplers set the first `count` coefficients and zero the rest. */
/* Little-endian fields of `width` bits, zero-extended; bits beyond `length` bytes read as 0. */
OPERATION void poly_unpack(poly d, const uint8_t *in, size_t length, unsigned width, size_t count);
/* The same with the most significant bit first, in each field and in each byte. */
OPERATION void poly_unpack_be(poly d, const uint8_t *in, size_t length, unsigned width,
                              size_t count);
/* Five base-3 digits to a byte. */
OPERATION void poly_unpack_trits(poly d, const uint8_t *in, size_t count);
/* Each byte modulo 3. */
OPERATION void poly_sample_mod3(poly d, const uint8_t *in, size_t count);
/* `plus` ones and `minus` minus ones, placed by sorting on 30-bit fields. */
OPERATION void poly_sample_fixed(workspace *ws, poly d, const uint8_t *in, size_t count,
                                 size_t plus, size_t minus);

/* Encoders write the fewest bytes that hold `count` coefficients; spare bits are 0. */
OPERATION void poly_pack(uint8_t *out, poly a, unsigned width, size_t count);
OPERATION void poly_pack_be(uint8_t *out, poly a, unsigned width, size_t count);
OPERATION void poly_pack_trits(uint8_t *out, poly a, size_t count);

OPERATION void secret_read(secret d, const uint8_t *in, size_t length);
OPERATION void secret_write(uint8_t *out, secret s, size_t length);
OPERATION void secret_write_twice(uint8_t *out, uint8_t *copy, secret s, size_t length);

/* For input that goes into an output unchanged. The CPU copies it at once at every level, so `in`
 * must not be the output of a transfer that has only started. */
OPERATION void copy_unchanged(uint8_t *out, const uint8_t *in, size_t length) {
    /* With cold caches, memcpy takes several times as long as this loop over a seed's words. */
    typedef uint32_t __attribute__((may_alias)) word;
    if (((uintptr_t)out | (uintptr_t)in | length) % 4 == 0) {
#pragma GCC unroll 1
        for (size_t at = 0; at != length; at += 4) {
            *(word *)(out + at) = *(const word *)(in + at);
        }
    } else {
        /* The compiler would unroll a copy of a known length byte by byte. */
        __asm__("" : "+r"(length));
        __builtin_memcpy(out, in, length);
    }
}

#ifdef OFFLOAD_FULL
#include "ops/codec/in_engine.h"
#else
#include "ops/codec/in_ram.h"
#endif
