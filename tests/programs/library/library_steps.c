/* Calls the library's hashes and generator, as the list `steps` says: see
 * helpers/running/library_steps.py. It also builds for the host, where the test calls `perform`
 * itself. */
#include <string.h>

#include "apps/mailbox.h"
#include "library/generator.h"
#include "library/sha2.h"
#include "library/sha3.h"
#ifndef ON_HOST
#include "api.h"
#endif
#ifdef LINK_HEADER
#include "engine.h"
#endif

enum {
    END,
    INIT,
    UPDATE,
    FINAL,
    SQUEEZE,
    COPY,
    WHOLE,
    SEED,
    RANDOM,
    FORGET,
    STARVE,
    KEYGEN,
    BODY,
    MEDDLE
};
#define BODY_SQUEEZES 300
/* These follow the ENGINE_HASH_ constants of the sponges. */
enum { SHA224 = 6, SHA256, SHA384, SHA512 };

typedef struct {
    uint32_t action, function, slot, in, in_length, out, out_length;
    int32_t status;
    uint32_t cycles, residue;
} step;

typedef union {
    kemsoc_sha3_context sha3;
    kemsoc_sha256_context sha256;
    kemsoc_sha512_context sha512;
} context;

MAILBOX step steps[MOST_STEPS];
MAILBOX uint8_t inputs[MOST_BYTES], outputs[MOST_BYTES];
MAILBOX context contexts[3];
MAILBOX uint32_t looks_for_residue;

int draw_while_hashing(uint8_t *out, size_t drawn, const uint8_t *in, size_t length,
                       unsigned function);

/* Seeds follow each other in `inputs`. */
static const uint8_t *next_seed;
static uint32_t failures_due;
static bool meddles;

static int entropy(uint8_t *out, size_t length) {
    if (failures_due != 0) {
        return failures_due--, 1;
    }
#ifdef LINK_HEADER
    /* As a handler might, start a call and issue an instruction in the middle of another call. */
    if (meddles) {
        meddles = false;
        engine_ring(8, 2);
        if (kemsoc_sha256_update(&contexts[0].sha256, inputs, 64) != KEMSOC_BUSY) {
            return 1;
        }
    }
#endif
    memcpy(out, next_seed, length);
    next_seed += length;
    return 0;
}

int randombytes(uint8_t *out, size_t length) { return kemsoc_random(out, length); }

static void init(context *c, unsigned function) {
    if (function == SHA224 || function == SHA256) {
        (function == SHA224 ? kemsoc_sha224_init : kemsoc_sha256_init)(&c->sha256);
    } else if (function == SHA384 || function == SHA512) {
        (function == SHA384 ? kemsoc_sha384_init : kemsoc_sha512_init)(&c->sha512);
    } else {
        kemsoc_sha3_init(&c->sha3, function);
    }
}

int perform(const step *s) {
    static int (*const sha2[])(uint8_t *, const void *, size_t) = {kemsoc_sha224, kemsoc_sha256,
                                                                   kemsoc_sha384, kemsoc_sha512};
    context *const c = &contexts[s->slot];
    const uint8_t *const in = inputs + s->in;
    uint8_t *const out = outputs + s->out;
    switch (s->action) {
    case INIT:
        return init(c, s->function), 0;
    case UPDATE:
        return s->function < SHA224   ? kemsoc_sha3_update(&c->sha3, in, s->in_length)
               : s->function < SHA384 ? kemsoc_sha256_update(&c->sha256, in, s->in_length)
                                      : kemsoc_sha512_update(&c->sha512, in, s->in_length);
    case FINAL:
        return s->function < SHA224   ? kemsoc_sha3_final(&c->sha3, out)
               : s->function < SHA384 ? kemsoc_sha256_final(&c->sha256, out)
                                      : kemsoc_sha512_final(&c->sha512, out);
    case SQUEEZE:
        return kemsoc_shake_squeeze(&c->sha3, out, s->out_length);
    case COPY:
        return contexts[2] = *c, 0;
    case WHOLE:
        return s->function < SHA224 ? kemsoc_sha3(s->function, out, s->out_length, in, s->in_length)
                                    : sha2[s->function - SHA224](out, in, s->in_length);
    case SEED:
        return next_seed = in, kemsoc_random_seed(entropy);
    case RANDOM:
        return kemsoc_random(out, s->out_length);
    case FORGET:
        return kemsoc_random_forget();
    case STARVE:
        return failures_due = s->in_length, 0;
    case MEDDLE:
        return meddles = true, 0;
#ifndef ON_HOST
    case KEYGEN:
        return crypto_kem_keypair(out, out + CRYPTO_PUBLICKEYBYTES);
    case BODY:
        return draw_while_hashing(out, (s->out_length - BODY_SQUEEZES) / 2, in, s->in_length,
                                  s->function);
#endif
    }
    return 1;
}

#ifdef ON_HOST
int main(void) {
    for (step *s = steps; s->action != END; s++) {
        s->status = perform(s);
    }
    return 0;
}
#else
#include "platforms/platform.h"

/* A checksum of the registers that a callee may change, and of the 2 KiB of stack below. */
__attribute__((always_inline)) static inline uint32_t residue(void) {
    uint32_t sum = 0;
#ifdef __riscv
    const volatile uint32_t *top;
    register uint32_t mixed __asm__("s1") = 0;
    __asm__ volatile(".irp name, t0, t1, t2, t3, t4, t5, t6, a1, a2, a3, a4, a5, a6, a7\n"
                     "add %0, %0, \\name\n .endr\n mv %1, sp"
                     : "+r"(mixed), "=r"(top));
    sum = mixed;
    for (int i = 1; i <= 512 && looks_for_residue; i++) {
        sum = 3 * sum + top[-i];
    }
#endif
    return sum;
}

int main(void) {
    for (step *s = steps; s->action != END; s++) {
        const int status =
            s->action == RANDOM
                ? platform_measure(outputs + s->out, (void *)(uintptr_t)s->out_length, NULL,
                                   (void (*)(void))kemsoc_random, &s->cycles)
                : platform_measure(s, NULL, NULL, (void (*)(void))perform, &s->cycles);
        s->residue = residue();
        s->status = status;
    }
    return 0;
}
#endif
