/* The crate leaves out mlkem-native's Keccak. It gets ours, which is tuned for this core. */
#pragma once

#include "ops/hashing/sponge.h"

#define SHAKE128_RATE 168
#define SHAKE256_RATE 136

typedef soft_sponge mlk_shake128ctx;

static inline void hash_once(unsigned rate, uint8_t padding, uint8_t *out, size_t out_length,
                             const uint8_t *in, size_t length) {
    soft_sponge sponge;
    soft_sponge_init(&sponge, rate, padding);
    soft_sponge_absorb(&sponge, in, length);
    soft_sponge_squeeze(&sponge, out, out_length);
}

#define mlk_sha3_256(out, in, length) hash_once(136, 0x06, out, 32, in, length)
#define mlk_sha3_512(out, in, length) hash_once(72, 0x06, out, 64, in, length)
#define mlk_shake256(...) hash_once(SHAKE256_RATE, 0x1f, __VA_ARGS__)
#define mlk_shake128_init(sponge) soft_sponge_init(sponge, SHAKE128_RATE, 0x1f)
#define mlk_shake128_absorb_once soft_sponge_absorb
#define mlk_shake128_squeezeblocks(out, blocks, sponge)                                            \
    soft_sponge_squeeze(sponge, out, (blocks) * SHAKE128_RATE)
#define mlk_shake128_release(sponge) ((void)(sponge))
