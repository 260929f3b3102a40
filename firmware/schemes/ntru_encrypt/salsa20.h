/* The Salsa20/20 stream cipher. */
#pragma once

#include <stdint.h>

#define SALSA20_KEY_BYTES 32

#define ROTATED(word, places) ((word) << (places) | (word) >> (32 - (places)))
#define QUARTER_ROUND(a, b, c, d)                                                                  \
    (x[b] ^= ROTATED(x[a] + x[d], 7), x[c] ^= ROTATED(x[b] + x[a], 9),                             \
     x[d] ^= ROTATED(x[c] + x[b], 13), x[a] ^= ROTATED(x[d] + x[c], 18))

/* One block of keystream. All words are little-endian. The stack is left holding secrets. */
__attribute__((noinline)) static void salsa20_block(uint32_t out[16], const uint32_t key[8],
                                                    uint32_t nonce, uint32_t block) {
    /* The diagonal spells "expand 32-byte k". */
    const uint32_t in[16] = {0x61707865, key[0], key[1], key[2],    key[3],     0x3320646E,
                             nonce,      0,      block,  0,         0x79622D32, key[4],
                             key[5],     key[6], key[7], 0x6B206574};
    uint32_t x[16];
#pragma GCC unroll 16
    for (unsigned i = 0; i < 16; i++) {
        x[i] = in[i];
    }
    for (unsigned round = 0; round < 20; round += 2) {
        QUARTER_ROUND(0, 4, 8, 12), QUARTER_ROUND(5, 9, 13, 1);
        QUARTER_ROUND(10, 14, 2, 6), QUARTER_ROUND(15, 3, 7, 11);
        QUARTER_ROUND(0, 1, 2, 3), QUARTER_ROUND(5, 6, 7, 4);
        QUARTER_ROUND(10, 11, 8, 9), QUARTER_ROUND(15, 12, 13, 14);
    }
#pragma GCC unroll 16
    for (unsigned i = 0; i < 16; i++) {
        out[i] = x[i] + in[i];
    }
}
