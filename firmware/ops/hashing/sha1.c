/* The compression function of SHA-1 (FIPS 180-4). As in sha2.c, the schedule is expanded first. */
#include "ops/common/compiler.h"
#include "ops/hashing/mgf1.h"

enum { STAGES = 4, STAGE_ROUNDS = 20 };

INLINE uint32_t rotated(uint32_t x, unsigned by) { return x << by | x >> (32 - by); }

INLINE uint32_t mixture(int stage, uint32_t b, uint32_t c, uint32_t d) {
    return stage == 0 ? d ^ (b & (c ^ d)) : stage == 2 ? (b & c) + (d & (b ^ c)) : b ^ c ^ d;
}

static void compress(uint32_t *state, uint32_t *w) {
    /* 2^30 times the square roots of 2, 3, 5 and 10. */
    static const uint32_t constants[STAGES] = {0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xca62c1d6};
    for (uint32_t *p = w + 16; p != w + STAGES * STAGE_ROUNDS; p += 16) {
        UNROLL for (int i = 0; i < 16; i++) {
            p[i] = rotated(p[i - 3] ^ p[i - 8] ^ p[i - 14] ^ p[i - 16], 1);
        }
    }
    uint32_t x[5];
    UNROLL for (int i = 0; i < 5; i++) x[i] = state[i];
    UNROLL for (int stage = 0; stage < STAGES; stage++) {
        _Pragma("GCC unroll 1") for (uint32_t *end = w + STAGE_ROUNDS; w != end; w += 5) {
            UNROLL for (int r = 0; r < 5; r++) {
                uint32_t a = x[(5 - r) % 5], *b = &x[(6 - r) % 5];
                uint32_t mixed = mixture(stage, *b, x[(7 - r) % 5], x[(8 - r) % 5]);
                x[4 - r] += w[r] + constants[stage] + mixed + rotated(a, 5);
                *b = rotated(*b, 30);
            }
        }
    }
    UNROLL for (int i = 0; i < 5; i++) state[i] += x[i];
}

const soft_compression soft_sha1_compression = {
    compress, 5, {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0}};
