/* The keystream of AES-256-CTR, in the shape of the sponge. The counter block starts at zero and
 * counts big-endian. No table is indexed by a secret. Buffers may have any alignment. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "ops/hashing/aes256.h"

typedef struct {
    aes256 cipher;
    uint8_t buffer[2 * AES_BLOCK_BYTES]; /* the key, and later two blocks of the keystream */
    uint32_t counter;                    /* of the next block */
    uint8_t position;                    /* bytes of the buffer absorbed or squeezed so far */
    bool squeezing;
} soft_aes_ctr;

void soft_aes_ctr_init(soft_aes_ctr *s);

/* Appends to the key. Bytes beyond the 32nd are dropped, and missing ones are 0. Not allowed once
 * squeezing has begun. */
void soft_aes_ctr_absorb(soft_aes_ctr *s, const uint8_t *in, size_t length);

/* The next bytes of the keystream, up to 2^36 in all. */
void soft_aes_ctr_squeeze(soft_aes_ctr *s, uint8_t *out, size_t length);
