/* AES-256 encryption with no table look-up, two blocks at a time. */
#pragma once

#include <stdint.h>

enum { AES_BLOCK_BYTES = 16, AES256_KEY_BYTES = 32, AES256_ROUNDS = 14 };

typedef struct {
    uint32_t round_keys[AES256_ROUNDS + 1][8]; /* bit-sliced, the same for both blocks */
} aes256;

void aes256_init(aes256 *cipher, const uint8_t key[AES256_KEY_BYTES]);

/* Encrypts two consecutive blocks. The buffers may have any alignment, and may be the same. */
void aes256_encrypt_pair(const aes256 *cipher, uint8_t out[2 * AES_BLOCK_BYTES],
                         const uint8_t in[2 * AES_BLOCK_BYTES]);
