#include "random/drbg.h"

#include "ops/hashing/aes256.h"
#include "ops/wipe.h"

/* Covers `generate` and all that it calls. */
#define GENERATE_STACK_BYTES 864

_Static_assert(sizeof(drbg) == DRBG_SEED_BYTES, "a refresh overwrites the state as one string");

/* The key stream, a block at a time from a cipher that makes two. */
typedef struct {
    aes256 cipher;
    uint8_t counter[AES_BLOCK_BYTES];
    uint8_t blocks[2 * AES_BLOCK_BYTES];
    unsigned taken;
} stream;

/* The counter is secret, so the carry always runs the whole way. */
static void count(uint8_t *counter, uint8_t *copy) {
    unsigned carry = 1;
    for (int i = AES_BLOCK_BYTES - 1; i >= 0; i--) {
        carry += counter[i];
        counter[i] = copy[i] = (uint8_t)carry;
        carry >>= 8;
    }
}

/* Write the next bytes of the stream, and drop what is left of their last block. */
static void take(stream *s, uint8_t *out, size_t length) {
    while (length) {
        if (s->taken % 2 == 0) {
            count(s->counter, s->blocks);
            count(s->counter, s->blocks + AES_BLOCK_BYTES);
            aes256_encrypt_pair(&s->cipher, s->blocks, s->blocks);
        }
        size_t part = length < AES_BLOCK_BYTES ? length : AES_BLOCK_BYTES;
        __builtin_memcpy(out, s->blocks + s->taken++ % 2 * AES_BLOCK_BYTES, part);
        out += part;
        length -= part;
    }
}

__attribute__((noinline)) static void generate(drbg *state, uint8_t *out, size_t length) {
    stream s;
    aes256_init(&s.cipher, state->key);
    __builtin_memcpy(s.counter, state->counter, sizeof s.counter);
    s.taken = 0;
    take(&s, out, length);
    take(&s, (uint8_t *)state, sizeof *state);
}

void drbg_generate(drbg *state, uint8_t *out, size_t length) {
    generate(state, out, length);
    wipe_stack(GENERATE_STACK_BYTES);
    wipe_stack_top();
}

void drbg_init(drbg *state, const uint8_t seed[DRBG_SEED_BYTES]) {
    *state = (drbg){{0}, {0}};
    drbg_generate(state, NULL, 0);
    for (size_t i = 0; i < DRBG_SEED_BYTES; i++) {
        ((uint8_t *)state)[i] ^= seed[i];
    }
}
