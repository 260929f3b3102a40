#include "ops/codec/xe5.h"

#include <stddef.h>

#include "ops/common/compiler.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* The 32 bits that start at bit `at`. */
INLINE uint32_t bits_at(const uint32_t *words, unsigned at) {
    words += at / 32;
    return words[0] >> at % 32 | words[1] << 1 << (~at % 32);
}

INLINE void xor_at(uint32_t *words, unsigned at, uint32_t bits) {
    words += at / 32;
    words[0] ^= bits << at % 32;
    words[1] ^= bits >> 1 >> (~at % 32);
}

/* The lowest `count` bits of x, or all of them from 32 on. */
INLINE uint32_t lowest(uint32_t x, unsigned count) {
    return count < 32 ? x & ((1u << count) - 1) : x;
}

/* The message bits that share a bit of the first register. */
INLINE unsigned run_of(const xe5_code *code) {
    return code->message_bytes == code->lengths[0] ? 8 : 16;
}

INLINE uint32_t parities_of_runs(const uint32_t *message, unsigned words, unsigned run) {
    uint32_t parities = 0;
    while (words--) {
        uint32_t x = message[words];
        x ^= x >> 1, x ^= x >> 2, x ^= x >> 4;
        /* Each product gathers the runs' lowest bits at the top, with no carry. */
        if (run == 8)
            parities = parities << 4 | (x & 0x01010101) * 0x10204080 >> 28;
        else
            parities = parities << 2 | ((x ^ x >> 8) & 0x00010001) * 0x40008000 >> 30;
    }
    return parities;
}

/* XOR the message's parity into the codeword. That encodes, or leaves the syndrome. */
NOINLINE void add_parity(xe5_block *block, const xe5_code *code) {
    uint32_t *const codeword = block->codeword.words, *const message = block->message;
    const unsigned words = code->message_bytes / 4, bits = 32 * words;
    for (unsigned i = 0; i < COUNT(block->message); i++)
        message[i] = i < words ? codeword[i] : 0;

    codeword[words] ^= parities_of_runs(message, words, run_of(code));
    unsigned start = bits + code->lengths[0];
    for (int r = 1; r < XE5_REGISTERS; r++) {
        const unsigned length = code->lengths[r];
        for (unsigned low = 0; low < length; low += 32) {
            uint32_t folded = 0;
            for (unsigned at = low; at < bits; at += length)
                folded ^= bits_at(message, at);
            xor_at(codeword, start + low, lowest(folded, length - low));
        }
        start += length;
    }
}

void xe5_encode(xe5_block *block, const xe5_code *code) {
    for (unsigned i = code->message_bytes / 4; i < COUNT(block->codeword.words); i++)
        block->codeword.words[i] = 0;
    add_parity(block, code);
}

void xe5_correct(xe5_block *block, const xe5_code *code) {
    uint32_t *const codeword = block->codeword.words, *const doubts = block->doubts;
    const unsigned words = code->message_bytes / 4, bits = 32 * words, run = run_of(code);
    add_parity(block, code);

    /* Each message bit has a four-bit counter across four words. It starts at 2, so that six
     * doubts set its top bit. */
    uint32_t first = codeword[words];
    for (unsigned i = 0; i < words; i++) {
        uint32_t doubted = 0;
        for (unsigned at = 0; at < 32; at += run, first >>= 1)
            doubted |= lowest(mask_of(first), run) << at;
        uint32_t *const votes = block->votes[i];
        votes[0] = doubted, votes[1] = ~0u, votes[2] = votes[3] = 0;
        doubts[i] = 0;
    }

    unsigned start = bits + code->lengths[0];
    for (int r = 1; r < XE5_REGISTERS; r++) {
        const unsigned length = code->lengths[r];
        for (unsigned low = 0; low < length; low += 32) {
            const uint32_t syndrome = lowest(bits_at(codeword, start + low), length - low);
            for (unsigned at = low; at < bits; at += length)
                xor_at(doubts, at, syndrome);
        }
        for (unsigned i = 0; i < words; i++) {
            uint32_t carry = doubts[i];
            doubts[i] = 0;
            UNROLL for (int k = 0; k < 4; k++) {
                const uint32_t before = block->votes[i][k];
                block->votes[i][k] = before ^ carry;
                carry &= before;
            }
        }
        start += length;
    }
    for (unsigned i = 0; i < words; i++)
        codeword[i] ^= block->votes[i][3];
}
