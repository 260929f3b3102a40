/* SHA-512 and SHA-256 of FIPS 180-4, in the shape of the sponge.
 *
 * absorb appends to the message, which must stay below 2^32 bytes, and is not allowed once
 * squeezing has begun. squeeze gives the next bytes of the digest, and zeros after it. Buffers may
 * have any alignment.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t length; /* bytes absorbed so far; once squeezing, bytes of the digest given */
    bool squeezing;
} soft_sha2_progress;

/* Each schedule starts with the block being filled. Kept here, it can be wiped with the rest. */
typedef struct {
    soft_sha2_progress progress;
    uint32_t state[16];
    uint32_t schedule[2 * 80];
} soft_sha512;

typedef struct {
    soft_sha2_progress progress;
    uint32_t state[8];
    uint32_t schedule[64];
} soft_sha256;

void soft_sha512_init(soft_sha512 *s);
void soft_sha512_absorb(soft_sha512 *s, const uint8_t *in, size_t length);
void soft_sha512_squeeze(soft_sha512 *s, uint8_t *out, size_t length);

void soft_sha256_init(soft_sha256 *s);
void soft_sha256_absorb(soft_sha256 *s, const uint8_t *in, size_t length);
void soft_sha256_squeeze(soft_sha256 *s, uint8_t *out, size_t length);
