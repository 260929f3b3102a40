/* The construction is that of random/seeded.h, which is also the software back end. */
#define KEMSOC_IN_CALL 1
#include "library/generator.h"

#include <string.h>

#include "call/guard.h"
#include "library/hash_call.h"
#include "ops/wipe.h"
#include "random/seeded.h"

#ifdef LINK_HEADER
#include "engine.h"
#endif
#if KEMSOC_SHA3_ON_ENGINE
#include "library/borrowed_sponge.h"
#endif

#define ENTROPY_STACK_BYTES 512

static struct {
    _Alignas(32) seeded_generator core;
    /* 0 until a seed has worked, and again once one is due or the engine has failed. */
    uint32_t requests_left;
    kemsoc_entropy_function *entropy;
    uint32_t is_serving_a_call;
} generator;

#define KEY generator.core.key

/* SHAKE256 of the purpose, the key and any seed gives the next key, and then the output. */
#if KEMSOC_SHA3_ON_ENGINE
__attribute__((always_inline)) static inline void step(bool is_in_a_call, const uint32_t *seed,
                                                       uint8_t *out, size_t length) {
    const uint8_t purpose = seed ? SEEDED_MIXING : SEEDED_GENERATING;
    if (is_in_a_call && engine_hash_is_open()) {
        borrowed_sponge_step(purpose, KEY, seed, seed ? KEMSOC_ENTROPY_BYTES : 0, out, length);
        return;
    }
    engine_hash_init(ENGINE_HASH_SHAKE256);
    engine_absorb_number(purpose, 1);
    engine_absorb(sizeof KEY);
    /* With cold caches, this loop takes far less time than the link's own. */
#pragma GCC unroll 1
    for (size_t i = 0; i < sizeof KEY / 4; i += 2) {
        engine_put(((const aliased_word *)KEY)[i], ((const aliased_word *)KEY)[i + 1]);
    }
    if (seed) {
        hash_engine_absorb(seed, KEMSOC_ENTROPY_BYTES);
    }
    engine_squeeze(sizeof KEY);
    copy_from_engine(KEY, sizeof KEY);
    hash_engine_squeeze(out, length);
}
#else
static void step(bool is_in_a_call, const uint32_t *seed, uint8_t *out, size_t length) {
    (void)is_in_a_call;
    if (seed) {
        seeded_mix(&generator.core, (const uint8_t *)seed, KEMSOC_ENTROPY_BYTES);
    } else {
        seeded_generate(&generator.core, out, length);
    }
    call_reaches(HASH_SOFTWARE_STACK_BYTES + WIPE_STACK_FRAME_BYTES);
    wipe_stack(HASH_SOFTWARE_STACK_BYTES);
    wipe_stack_top();
}
#endif

__attribute__((cold, noinline)) static void reseed(bool is_in_a_call) {
    uint32_t seed[KEMSOC_ENTROPY_BYTES / 4];
    const bool works = generator.entropy && generator.entropy((uint8_t *)seed, sizeof seed) == 0;
#if LINK_USES_CUSTOM_INSTRUCTIONS
    /* The user's function may have set the interrupt mask. */
    cpu_enable_cfu();
    cpu_await_cfu();
#endif
    if (works) {
        step(is_in_a_call, seed, NULL, 0);
    }
    generator.requests_left = works ? KEMSOC_REQUESTS_PER_SEED : 0;
    call_reaches(ENTROPY_STACK_BYTES + WIPE_STACK_FRAME_BYTES);
    wipe_words(seed, sizeof seed);
    wipe_stack(ENTROPY_STACK_BYTES);
    wipe_stack_top();
}

/* Returns false if the generator has no fresh seed. */
__attribute__((always_inline)) static inline bool generate(bool is_in_a_call, uint8_t *out,
                                                           size_t length) {
    if (__builtin_expect(generator.requests_left == 0, 0)) {
        reseed(is_in_a_call);
        if (generator.requests_left == 0) {
            return false;
        }
    }
    generator.requests_left--;
    step(is_in_a_call, NULL, out, length);
    return true;
}

/* Only the link's functions run while the registers hold secrets. On some links they save no
 * register on the stack, so erasing the registers is enough. */
__attribute__((always_inline)) static inline void erase_traces(void) {
    wipe_write_back(KEY, sizeof KEY);
#if defined(LINK_HEADER) && !LINK_MAY_SPILL_REGISTERS
    wipe_registers();
#else
    wipe_stack_top();
#endif
}

/* A refused instruction may have left zeros for a key, so a failure needs a further seed. */
__attribute__((always_inline)) static inline int end_body(bool has_seed) {
    bool refused = false;
#ifdef LINK_HEADER
    refused = ENGINE_STATUS_CAUSE(engine_wipe()) != ENGINE_CAUSE_NONE;
#endif
    call_body_ends(refused, WIPE_TOP_BYTES);
    if (__builtin_expect(refused || !has_seed, 0)) {
        generator.requests_left = 0;
        kemsoc_call.duties |= has_seed ? 0 : CALL_RANDOM_FAILED;
    }
    erase_traces();
    return -refused;
}

static int request_body(uint8_t *out, size_t length) {
    return end_body(generate(false, out, length));
}

static int seed_body(kemsoc_entropy_function *entropy) {
    generator.entropy = entropy;
    reseed(false);
    return end_body(generator.requests_left != 0);
}

static int forget_body(void) {
    wipe_words(&generator, sizeof generator);
    return end_body(true);
}

/* The call that has asked randombytes holds the guard and the engine, so this takes neither. */
__attribute__((noinline)) static int request_within_a_call(uint8_t *out, size_t length) {
    uint32_t interrupts;
    if (cpu_test_and_set(&generator.is_serving_a_call, &interrupts)) {
        return KEMSOC_BUSY;
    }
#if KEMSOC_SHA3_ON_ENGINE
    const bool works = borrowed_sponge_is_free() && generate(true, out, length) &&
                       ENGINE_STATUS_CAUSE(engine_status()) == ENGINE_CAUSE_NONE;
#else
    const bool works = generate(true, out, length);
#endif
    if (!works) {
        generator.requests_left = 0;
        memset(out, 0, length);
    }
    erase_traces();
    generator.is_serving_a_call = 0;
    return works ? 0 : KEMSOC_RANDOM_FAILED;
}

int kemsoc_random(uint8_t *out, size_t length) {
    if (__builtin_expect(call_is_drawing(), 0)) {
        return request_within_a_call(out, length);
    }
    return call_run(out, (void *)length, NULL, NULL, 0, CALL_BODY(request_body), length, 0);
}

int kemsoc_random_seed(kemsoc_entropy_function *entropy) {
    return call_run(entropy, NULL, NULL, NULL, 0, CALL_BODY(seed_body), 0, 0);
}

int kemsoc_random_forget(void) {
    return call_run(NULL, NULL, NULL, NULL, 0, CALL_BODY(forget_body), 0, 0);
}
