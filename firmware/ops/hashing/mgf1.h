/* MGF1 of a digest, with SHA-1 or SHA-256: the engine's hash functions of those names.
 *
 * absorb appends to the message, which must stay below 2^29 bytes, and is not allowed once
 * squeezing has begun. Buffers may have any alignment.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* `compress` takes a block of numbers in schedule[0] to schedule[15], and leaves it there. */
typedef struct {
    void (*compress)(uint32_t *state, uint32_t *schedule);
    uint32_t words;
    uint32_t initial[8];
} soft_compression;

extern const soft_compression soft_sha1_compression, soft_sha256_compression;

typedef struct {
    const soft_compression *hash;
    uint32_t length; /* bytes absorbed so far; once squeezing, bytes of `state` given */
    uint32_t header_left, blocks_left, counter;
    bool in_blocks, squeezing;
    uint32_t seed[8], state[8];
    uint32_t schedule[80];
} soft_mgf1;

/* With `in_blocks`, the message is a secret 4-byte count and then blocks that are padded already.
 * Only that many blocks enter the digest, but all take the same time. */
void soft_mgf1_init(soft_mgf1 *s, const soft_compression *hash, bool in_blocks);
void soft_mgf1_absorb(soft_mgf1 *s, const uint8_t *in, size_t length);
void soft_mgf1_squeeze(soft_mgf1 *s, uint8_t *out, size_t length);
