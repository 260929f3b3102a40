/* The seed of r in decryption, where the message's length is a secret.
 *
 * The seed is the OID, the message, and a "trailer" of the salt b and the start of h. It is laid
 * out with the hash's padding in as many blocks as the longest message needs. The hash takes all
 * those blocks, and a secret count of the ones that belong to the seed.
 */
#pragma once

#include "ops/common/compiler.h"

enum {
    TRAILER_BYTES = 2 * SVES_SALT_BYTES,
    BLOCK_WORDS = 16,
    /* The hash's padding is the byte 0x80, zeros, and the length in 8 bytes. */
    SEED_BLOCKS = (OID_BYTES + CRYPTO_MAX_MESSAGEBYTES + TRAILER_BYTES + 1 + 8 + 63) / 64,
    SEED_WORDS = SEED_BLOCKS * BLOCK_WORDS,
    TRAILER_WORDS = (OID_BYTES + TRAILER_BYTES + 1 + 3) / 4 + 1,
};

typedef struct {
    uint32_t blocks;
    uint32_t words[SEED_WORDS];
} padded_seed;

/* Moves the trailer up by a secret number of bytes: first within words, and then by one pass for
 * each further bit of the distance. */
INLINE void move_trailer(uint32_t *words, uint32_t distance) {
    const unsigned up = 8 * (distance % 4);
    uint32_t carry = 0;
    for (size_t i = 0; i < TRAILER_WORDS; i++) {
        const uint32_t word = words[i];
        words[i] = word << up | carry;
        carry = word >> 1 >> (31 - up);
    }
    for (size_t step = 1; step <= CRYPTO_MAX_MESSAGEBYTES / 4; step *= 2) {
        distance >>= 1;
        const uint32_t moves = mask_of(distance >> 1);
        const size_t reach = TRAILER_WORDS + 2 * step - 1;
        uint32_t *word = words + (reach < SEED_WORDS ? reach : SEED_WORDS);
        while (--word >= words + step) {
            *word ^= (*word ^ *(word - step)) & moves;
        }
        for (size_t i = 0; i < step; i++) {
            words[i] &= ~moves;
        }
    }
}

/* Cuts the stated length to the longest and zeroes what follows the message. So `padded` changes
 * exactly if it was not well-formed. Then lays out its seed. */
INLINE void lay_out_seed(padded_seed *seed, uint8_t *padded, const uint8_t *key) {
    const uint32_t stated = padded[PADDED_LENGTH],
                   too_long = mask_below(CRYPTO_MAX_MESSAGEBYTES, stated);
    const uint32_t length = stated ^ ((stated ^ CRYPTO_MAX_MESSAGEBYTES) & too_long);
    padded[PADDED_LENGTH] = (uint8_t)length;

    /* The trailer starts where it would be for an empty message. */
    wipe_words(seed->words, sizeof seed->words);
    any_u8 *bytes = (any_u8 *)seed->words;
    for (size_t i = 0; i < SVES_SALT_BYTES; i++) {
        bytes[OID_BYTES + i] = padded[i];
        bytes[OID_BYTES + SVES_SALT_BYTES + i] = key[KEY_H + i];
    }
    bytes[OID_BYTES + TRAILER_BYTES] = 0x80;
    move_trailer(seed->words, length);
    UNROLL for (size_t i = 0; i < OID_BYTES; i++) { bytes[i] = key[KEY_OID + i]; }
    /* `left` is negative within the message. It is opaque, or the compiler would count the loop by
     * it. */
    uint32_t left = -length;
    for (size_t i = 0; i < CRYPTO_MAX_MESSAGEBYTES; i++, left = opaque(left + 1)) {
        bytes[OID_BYTES + i] |= padded[PADDED_MESSAGE + i] &= (uint8_t)(left >> 24);
    }

    /* The seed's length in bits ends its last block. */
    const uint32_t total = OID_BYTES + length + TRAILER_BYTES, last = (total + 8) / 64;
    const uint32_t big_endian_bits = total << 27 | total >> 5 << 16;
    UNROLL for (uint32_t block = 0; block < SEED_BLOCKS; block++) {
        seed->words[BLOCK_WORDS * (block + 1) - 1] |= big_endian_bits & mask_equal(block, last);
    }
    seed->blocks = last + 1;
}
