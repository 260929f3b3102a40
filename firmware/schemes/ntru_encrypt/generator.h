/* NTRUEncrypt's own random generator: Salsa20 under a key from randombytes. Part of kem.c.
 *
 * It serves 64-bit draws from pools of 511, and one message. Each pool and the message take the
 * next unused nonce. Each call seeds it and erases it, because the secret key follows from its key.
 *
 * The published answers come from one generator for a key and the next encapsulation. So if the
 * known-answer harness has seeded it through crypto_kem_prepare, key generation leaves it running.
 *
 * How many draws key generation has used is a secret. It only ever reaches Salsa20's nonce and
 * block counter: the generator makes a fixed number of whole blocks, and voids the draws in them
 * that must be passed over.
 */
#pragma once

#include "call/state.h"
#include "ops/common/compiler.h"
#include "salsa20.h"

/* The keystream is counted in slots of 64 bits. The last slot of a pool is never drawn. */
#define POOL_SLOTS 512
#define BLOCK_SLOTS 8
/* A call can meet this many void slots: all but one of a block, and the ends of two pools. */
#define MOST_VOID_SLOTS (BLOCK_SLOTS - 1 + 2)
#define SLOTS_FOR(draws) ((draws) + MOST_VOID_SLOTS)
#define KEYGEN_SLOTS SLOTS_FOR(NTRU_G_DRAWS)
#define ENCAPS_SLOTS SLOTS_FOR(NTRU_PADDING_DRAWS)
#define MOST_SLOTS (KEYGEN_SLOTS > ENCAPS_SLOTS ? KEYGEN_SLOTS : ENCAPS_SLOTS)
_Static_assert(MOST_SLOTS < 2 * POOL_SLOTS, "a call would meet a third pool end");
/* Covers make_slots and salsa20_block. */
#define GENERATOR_STACK_BYTES 384

typedef struct {
    uint32_t low, high;
} draw;

/* A void draw is all ones, so each of its fields lies beyond every polynomial. */
INLINE draw voided_if(uint32_t mask, draw number) {
    return (draw){number.low | mask, number.high | mask};
}

static struct {
    struct {
        uint32_t key[SALSA20_KEY_BYTES / 4];
        uint32_t message[16];
        uint32_t position;      /* the first slot that has not been used */
        uint32_t message_nonce; /* valid if has_message */
        bool is_seeded, has_drawn, has_message, is_carried_over;
    } state;
    /* These start with the block that holds `position`. All beyond `slots_made` are zero. */
    unsigned slots_made;
    draw slots[MOST_SLOTS + BLOCK_SLOTS];
} generator;

static void erase_slots(void) {
    wipe_words(generator.slots, generator.slots_made * sizeof(draw));
    generator.slots_made = 0;
}

static void generator_erase(void) {
    erase_slots();
    wipe_words(&generator.state, sizeof generator.state);
    wipe_write_back(&generator, sizeof generator);
}

NOINLINE void generator_seed(void) {
    generator_erase();
    const uint8_t *const supplied = random_take_supplied(SALSA20_KEY_BYTES);
    if (supplied) {
        memcpy(generator.state.key, supplied, SALSA20_KEY_BYTES);
    }
    generator.state.is_seeded =
        supplied || randombytes((uint8_t *)generator.state.key, SALSA20_KEY_BYTES) == 0;
}

NOINLINE void make_slots(unsigned count) {
    const uint32_t position = generator.state.position;
    while (generator.slots_made < count) {
        const uint32_t first = position / BLOCK_SLOTS * BLOCK_SLOTS + generator.slots_made;
        const uint32_t pool = first / POOL_SLOTS;
        const uint32_t follows_message =
            generator.state.has_message & ~mask_below(pool, generator.state.message_nonce);
        uint32_t block[2 * BLOCK_SLOTS];
        salsa20_block(block, generator.state.key, pool + follows_message,
                      first % POOL_SLOTS / BLOCK_SLOTS);
        for (unsigned i = 0; i < BLOCK_SLOTS; i++) {
            /* Draws are big-endian. */
            const draw number = {__builtin_bswap32(block[2 * i + 1]),
                                 __builtin_bswap32(block[2 * i])};
            const uint32_t slot = opaque(first + i);
            const uint32_t is_void =
                mask_below(slot, position) | mask_equal(slot % POOL_SLOTS, POOL_SLOTS - 1);
            generator.slots[generator.slots_made++] = voided_if(is_void, number);
        }
    }
}

/* The coming `count` slots. crypto_kem_prepare may have made them already. */
NOINLINE draw *generator_slots(unsigned count) {
    if (generator.slots_made < count) {
        make_slots(count);
        wipe_stack(GENERATOR_STACK_BYTES);
    }
    return generator.slots;
}

/* Seed afresh, unless crypto_kem_prepare has just done so. */
OPERATION draw *generator_begin_keygen(void) {
    if (!generator.state.is_seeded || generator.state.has_drawn || generator.state.has_message) {
        generator_seed();
    }
    return generator_slots(KEYGEN_SLOTS);
}

NOINLINE void generator_end_keygen(const uint32_t *last_used) {
    if (generator.state.is_carried_over) {
        generator.state.position = *last_used + 1;
        generator.state.has_drawn = true;
        erase_slots();
    } else {
        generator_erase();
    }
}

NOINLINE void make_message(void) {
    if (!generator.state.is_seeded) {
        generator_seed();
    }
    erase_slots();
    /* Each pool that has been begun has taken a nonce. */
    generator.state.message_nonce = (generator.state.position + POOL_SLOTS - 1) / POOL_SLOTS;
    generator.state.has_message = true;
    salsa20_block(generator.state.message, generator.state.key, generator.state.message_nonce, 0);
    wipe_stack(GENERATOR_STACK_BYTES);
}

/* Returns the message, which stays valid until generator_erase. */
OPERATION const uint8_t *generator_begin_encaps(void) {
    if (!generator.state.has_message) {
        make_message();
    }
    return (const uint8_t *)generator.state.message;
}

/* The call then returns KEMSOC_RANDOM_FAILED, with zeros as its outputs. */
OPERATION void refuse_random_bytes(void) { kemsoc_call.duties |= CALL_RANDOM_FAILED; }
