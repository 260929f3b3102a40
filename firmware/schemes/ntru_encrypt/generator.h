/* NTRUEncrypt's own random generator: Salsa20 under a key from randombytes. Part of kem.c.
 *
 * It serves 64-bit draws from pools of 511, and one message. Each pool and the message take the
 * next unused nonce. Each call seeds it and erases it, because the secret key follows from its key.
 *
 * The published answers come from one generator for a key and the next encapsulation. So if the
 * known-answer harness has seeded it through crypto_kem_prepare, key generation leaves it running.
 */
#pragma once

#include "salsa20.h"

#define POOL_DRAWS 511
#define BLOCK_DRAWS 8
/* What the hook makes ahead. On average, the larger set's keys take 374 draws and padding 190. */
#define KEYGEN_DRAWS 424
#define ENCAPS_DRAWS 264
/* Covers make_draws and salsa20_block. */
#define GENERATOR_STACK_BYTES 384

/* draws / POOL_DRAWS, exact below 2^31. The count of draws follows from secrets, so no divider. */
static inline uint32_t whole_pools(uint32_t draws) {
    const uint32_t reciprocal = (UINT64_C(1) << 40) / POOL_DRAWS + 1;
    return (uint64_t)draws * reciprocal >> 40;
}

typedef struct {
    uint32_t low, high;
} draw;

static struct {
    struct {
        uint32_t key[SALSA20_KEY_BYTES / 4];
        uint32_t message[16];
        uint32_t drawn;         /* draws used before ready[0] */
        uint32_t message_nonce; /* valid if has_message */
        bool is_seeded, has_message, is_carried_over;
    } state;
    /* ready[next] to ready[end - 1] are the coming draws. All beyond them is zero. */
    unsigned next, end;
    draw ready[KEYGEN_DRAWS];
} generator;

/* Erase the keystream that has been made. Draws that were not used will be made again. */
static void generator_pause(void) {
    wipe_words(generator.ready, generator.end * sizeof(draw));
    generator.state.drawn += generator.next;
    generator.next = generator.end = 0;
}

static void generator_erase(void) {
    generator_pause();
    wipe_words(&generator.state, sizeof generator.state);
    wipe_write_back(&generator, sizeof generator);
}

OUT_OF_LINE void generator_seed(void) {
    generator_erase();
    const uint8_t *const supplied = random_take_supplied(SALSA20_KEY_BYTES);
    if (supplied) {
        memcpy(generator.state.key, supplied, SALSA20_KEY_BYTES);
    }
    generator.state.is_seeded =
        supplied || randombytes((uint8_t *)generator.state.key, SALSA20_KEY_BYTES) == 0;
}

OUT_OF_LINE void make_draws(unsigned count) {
    while (generator.end < count) {
        const uint32_t number = generator.state.drawn + generator.end;
        const uint32_t pool = whole_pools(number);
        const bool follows = generator.state.has_message && pool >= generator.state.message_nonce;
        uint32_t block[16], place = number - pool * POOL_DRAWS;
        salsa20_block(block, generator.state.key, pool + follows, place / BLOCK_DRAWS);
        do {
            /* Draws are big-endian. */
            const uint32_t *words = block + 2 * (place % BLOCK_DRAWS);
            generator.ready[generator.end++] =
                (draw){__builtin_bswap32(words[1]), __builtin_bswap32(words[0])};
        } while (++place % BLOCK_DRAWS != 0 && place < POOL_DRAWS && generator.end < count);
    }
}

/* Have the next `count` draws ready. */
OUT_OF_LINE void generator_prefetch(unsigned count) {
    generator_pause();
    make_draws(count);
    wipe_stack(GENERATOR_STACK_BYTES);
}

/* When none is ready: just the rest of a block, so that little is made in vain. */
OUT_OF_LINE void generator_refill(void) {
    const uint32_t number = generator.state.drawn + generator.next;
    const uint32_t place = number - whole_pools(number) * POOL_DRAWS;
    generator_prefetch(BLOCK_DRAWS - place % BLOCK_DRAWS);
}

/* Seed afresh, unless the hook has just done so. */
OPERATION void generator_begin_keygen(void) {
    if (!generator.state.is_seeded || generator.state.drawn != 0 || generator.state.has_message) {
        generator_seed();
    }
}

OPERATION void generator_end_keygen(void) {
    if (generator.state.is_carried_over) {
        generator_pause();
    } else {
        generator_erase();
    }
}

OUT_OF_LINE void make_message(void) {
    if (!generator.state.is_seeded) {
        generator_seed();
    }
    generator_pause();
    generator.state.message_nonce = whole_pools(generator.state.drawn + POOL_DRAWS - 1);
    generator.state.has_message = true;
    salsa20_block(generator.state.message, generator.state.key, generator.state.message_nonce, 0);
    wipe_stack(GENERATOR_STACK_BYTES);
}

/* Returns the message, which stays valid until generator_erase. */
OPERATION const uint8_t *generator_begin_encaps(void) {
    if (__builtin_expect(!generator.state.has_message, 0)) {
        make_message();
    }
    return (const uint8_t *)generator.state.message;
}
