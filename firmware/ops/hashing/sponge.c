#include "ops/hashing/sponge.h"

#include "ops/common/fields.h"
#include "ops/hashing/keccak.h"

void soft_sponge_init(soft_sponge *s, unsigned rate_bytes, uint8_t first_padding_byte) {
    UNROLL for (int i = 0; i < 25; i++) s->lanes[i] = 0;
    s->rate = (uint8_t)rate_bytes;
    s->position = 0;
    s->padding = first_padding_byte;
    s->squeezing = false;
}

/* How much of `length` fits the current block. */
INLINE size_t room(const soft_sponge *s, size_t length) {
    size_t left = (size_t)s->rate - s->position;
    return length < left ? length : left;
}

/* The state goes by words wherever it is aligned; the caller's buffer always goes by bytes. */
INLINE void xor_in(any_u8 *state, const uint8_t *in, size_t length) {
    const uint8_t *end = in + length;
    while (in != end && (uintptr_t)state % 4)
        *state++ ^= *in++;
    for (; end - in >= 4; in += 4, state += 4)
        *(any_u32 *)state ^= field_at(in, 32, 0);
    while (in != end)
        *state++ ^= *in++;
}

void soft_sponge_absorb(soft_sponge *s, const uint8_t *in, size_t length) {
    while (length) {
        size_t part = room(s, length);
        xor_in((any_u8 *)s->lanes + s->position, in, part);
        in += part;
        length -= part;
        s->position += (uint8_t)part;
        if (s->position == s->rate) {
            soft_keccak_f(s->lanes);
            s->position = 0;
        }
    }
}

void soft_sponge_squeeze(soft_sponge *s, uint8_t *out, size_t length) {
    any_u8 *state = (any_u8 *)s->lanes;
    if (!s->squeezing) {
        state[s->position] ^= s->padding;
        state[s->rate - 1] ^= 0x80;
        s->position = s->rate;
        s->squeezing = true;
    }
    while (length) {
        if (s->position == s->rate) {
            soft_keccak_f(s->lanes);
            s->position = 0;
        }
        size_t part = room(s, length);
        __builtin_memcpy(out, state + s->position, part);
        out += part;
        length -= part;
        s->position += (uint8_t)part;
    }
}
