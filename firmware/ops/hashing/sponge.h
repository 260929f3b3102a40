/* The Keccak sponge behind SHA-3, SHAKE and cSHAKE. Buffers may have any alignment. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t lanes[25];
    uint8_t rate;
    uint8_t position; /* bytes of the current block absorbed or squeezed so far */
    uint8_t padding;
    bool squeezing;
} soft_sponge;

/* 0 < rate_bytes < 200. The first padding byte is 0x06 for SHA-3, 0x1f for SHAKE and 0x04 for
 * cSHAKE. */
void soft_sponge_init(soft_sponge *s, unsigned rate_bytes, uint8_t first_padding_byte);

/* Appends to the message. Not allowed once squeezing has begun. */
void soft_sponge_absorb(soft_sponge *s, const uint8_t *in, size_t length);

/* The next bytes of output. The first call ends and pads the message. */
void soft_sponge_squeeze(soft_sponge *s, uint8_t *out, size_t length);
