/* Hashing. One hash runs at a time, and its lengths are below 2^16. Part of ops.h. */
#pragma once

/* A public seed, for a scheme that hashes it many times. */
typedef union {
    uint8_t bytes[32];
    uint32_t words[8];
} public_seed;

OPERATION void seed_read(public_seed *seed, const uint8_t *in) {
    /* The compiler would unroll a copy of a known length byte by byte, which is far slower. */
    size_t length = sizeof *seed;
    __asm__("" : "+r"(length));
    __builtin_memcpy(seed, in, length);
}

/* `function` is an ENGINE_HASH_ constant. AES256_CTR absorbs a key and squeezes its keystream. */
OPERATION void hash_begin(workspace *ws, unsigned function);
/* Begin a hash whose whole message is the seed's first `seed_length` bytes and then a public
 * number as 0 to 4 little-endian bytes. Only squeezing may follow. */
OPERATION void hash_begin_seeded(workspace *ws, unsigned function, secret seed, size_t seed_length,
                                 uint32_t number, size_t number_length);
/* Begin a hash whose message starts with a secret's first `length` bytes, and goes on. */
OPERATION void hash_begin_secret(workspace *ws, unsigned function, secret s, size_t length);

OPERATION void hash_absorb(workspace *ws, const uint8_t *in, size_t length);
/* The same for a few bytes of a constant length, for which the link's loops cost too much. */
OPERATION void hash_absorb_short(workspace *ws, const uint8_t *in, size_t length);
/* Absorb a public number as 1 to 4 little-endian bytes. */
OPERATION void hash_absorb_number(workspace *ws, uint32_t number, size_t length);
/* Absorb the seed, and then such a number. */
OPERATION void hash_absorb_seed(workspace *ws, const public_seed *seed, uint32_t number,
                                size_t length);
/* Absorb what poly_pack or poly_pack_trits would write. */
OPERATION void hash_absorb_packed(workspace *ws, poly a, unsigned width, size_t count);
OPERATION void hash_absorb_trits(workspace *ws, poly a, size_t count);
/* Absorb a secret's first `length` bytes. To use a later part, squeeze it as its own secret. */
OPERATION void hash_absorb_secret(workspace *ws, secret s, size_t length);

OPERATION void hash_squeeze(workspace *ws, uint8_t *out, size_t length);
OPERATION secret hash_squeeze_secret(workspace *ws, size_t length);
OPERATION void hash_squeeze_into(workspace *ws, secret d, size_t length);
/* Squeeze the fewest bytes that hold `count` fields, and decode them as poly_unpack does. */
OPERATION void hash_unpack(workspace *ws, poly d, unsigned width, size_t count);
/* The same, but a coefficient is the ones in its field's low half less those in the high half. */
OPERATION void hash_sample_binomial(workspace *ws, poly d, unsigned width, size_t count);

#ifdef OFFLOAD_FULL
#include "ops/hashing/in_engine.h"
#else
#include "ops/hashing/in_ram.h"
#endif
