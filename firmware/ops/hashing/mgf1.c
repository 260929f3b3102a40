#include "ops/hashing/mgf1.h"

#include "ops/common/compiler.h"

enum { BLOCK_BYTES = 64, BLOCK_WORDS = 16 };

/* Words are stored little-endian and hashed big-endian. */
INLINE any_u8 *byte_at(uint32_t *words, size_t i) { return (any_u8 *)words + (i ^ 3); }

static void copy_digest(uint32_t *to, const uint32_t *from) {
    UNROLL for (int i = 0; i < 8; i++) to[i] = from[i];
}

void soft_mgf1_init(soft_mgf1 *s, const soft_compression *hash, bool in_blocks) {
    s->hash = hash;
    s->length = s->blocks_left = s->counter = 0;
    s->header_left = in_blocks ? 4 : 0;
    s->in_blocks = in_blocks;
    s->squeezing = false;
    copy_digest(s->state, hash->initial);
    UNROLL for (int i = 0; i < 8; i++) s->seed[i] = 0;
}

/* The seed copies the state after each block, until the secret count of blocks has run out. */
static void take_block(soft_mgf1 *s) {
    s->hash->compress(s->state, s->schedule);
    const uint32_t counts = mask_of(s->blocks_left != 0);
    s->blocks_left += counts;
    UNROLL for (int i = 0; i < 8; i++) s->seed[i] ^= (s->seed[i] ^ s->state[i]) & counts;
}

void soft_mgf1_absorb(soft_mgf1 *s, const uint8_t *in, size_t length) {
    for (; s->header_left && length; s->header_left--, length--)
        s->blocks_left = s->blocks_left >> 8 | (uint32_t)*in++ << 24;
    size_t at = s->length % BLOCK_BYTES;
    s->length += (uint32_t)length;
    for (const uint8_t *end = in + length; in != end;) {
        if (at % 4 == 0 && end - in >= 4) {
            s->schedule[at / 4] = (uint32_t)in[0] << 24 | in[1] << 16 | in[2] << 8 | in[3];
            in += 4, at += 4;
        } else {
            *byte_at(s->schedule, at++) = *in++;
        }
        if (at == BLOCK_BYTES) {
            take_block(s);
            at = 0;
        }
    }
}

/* A one bit after the first `length` % 64 bytes, and then zeros. Returns whether the length fits
 * the block too. */
static bool pad(uint32_t *block, uint32_t length) {
    size_t at = length % BLOCK_BYTES;
    *byte_at(block, at++) = 0x80;
    for (; at % 4; at++)
        *byte_at(block, at) = 0;
    for (size_t i = at / 4; i < BLOCK_WORDS; i++)
        block[i] = 0;
    return at <= BLOCK_BYTES - 8;
}

/* Leaves the block that every digest of the output hashes: the seed, room for the counter, and
 * their padding. */
static void finish_message(soft_mgf1 *s) {
    uint32_t *block = s->schedule;
    if (!s->in_blocks) {
        if (!pad(block, s->length)) {
            s->hash->compress(s->state, block);
            for (int i = 0; i < BLOCK_WORDS; i++)
                block[i] = 0;
        }
        block[BLOCK_WORDS - 1] = 8 * s->length;
        s->hash->compress(s->state, block);
        copy_digest(s->seed, s->state);
    }
    const uint32_t digest_bytes = 4 * s->hash->words;
    copy_digest(block, s->seed);
    pad(block, digest_bytes + 4);
    block[BLOCK_WORDS - 1] = 8 * (digest_bytes + 4);
    s->length = digest_bytes;
    s->squeezing = true;
}

void soft_mgf1_squeeze(soft_mgf1 *s, uint8_t *out, size_t length) {
    if (!s->squeezing)
        finish_message(s);
    const size_t words = s->hash->words;
    size_t at = s->length;
    for (uint8_t *end = out + length; out != end;) {
        if (at == 4 * words) {
            copy_digest(s->state, s->hash->initial);
            s->schedule[words] = s->counter++;
            s->hash->compress(s->state, s->schedule);
            at = 0;
        }
        if (at % 4 == 0 && end - out >= 4) {
            const uint32_t word = s->state[at / 4];
            UNROLL for (int i = 0; i < 4; i++) out[i] = (uint8_t)(word >> (24 - 8 * i));
            out += 4, at += 4;
        } else {
            *out++ = *byte_at(s->state, at++);
        }
    }
    s->length = (uint32_t)at;
}
