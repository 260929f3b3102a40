#include "ops/hashing/aes_ctr.h"

#include "ops/common/compiler.h"

enum { PAIR = 2 * AES_BLOCK_BYTES };

_Static_assert(sizeof((soft_aes_ctr *)0)->buffer == AES256_KEY_BYTES, "the buffer holds the key");

void soft_aes_ctr_init(soft_aes_ctr *s) {
    UNROLL for (int i = 0; i < PAIR / 4; i++)((any_u32 *)s->buffer)[i] = 0;
    s->counter = 0;
    s->position = 0;
    s->squeezing = false;
}

void soft_aes_ctr_absorb(soft_aes_ctr *s, const uint8_t *in, size_t length) {
    size_t at = s->position;
    for (; length && at < AES256_KEY_BYTES; length--)
        s->buffer[at++] = *in++;
    s->position = (uint8_t)at;
}

/* The next two blocks of the keystream. `out` may be the buffer. */
NOINLINE void next_pair(soft_aes_ctr *s, uint8_t *out) {
    any_u32 *words = (any_u32 *)s->buffer;
    uint32_t count = s->counter;
    uint32_t reversed =
        count >> 24 | (opaque(count >> 8) & 0xff00) | (count & 0xff00) << 8 | count << 24;
    UNROLL for (int i = 0; i < PAIR / 4; i++) words[i] = 0;
    words[3] = reversed;
    words[7] = reversed | 1u << 24; /* The count is even. */
    s->counter = count + 2;
    aes256_encrypt_pair(&s->cipher, out, s->buffer);
}

void soft_aes_ctr_squeeze(soft_aes_ctr *s, uint8_t *out, size_t length) {
    if (!s->squeezing) {
        aes256_init(&s->cipher, s->buffer);
        s->position = PAIR;
        s->squeezing = true;
    }
    size_t at = s->position;
    for (; length && at < PAIR; length--)
        *out++ = s->buffer[at++];
    for (; length >= PAIR; length -= PAIR, out += PAIR)
        next_pair(s, out);
    if (length) {
        next_pair(s, s->buffer);
        for (at = 0; at < length; at++)
            out[at] = s->buffer[at];
    }
    s->position = (uint8_t)at;
}
