/* A context is Keccak's state itself. Bytes that do not fill a block are added to it by the CPU, so
 * only an update that reaches the end of a block is a call. */
#include "library/sha3.h"

#include <string.h>

#include "library/hash_call.h"
#include "ops/hashing/keccak.h"
#include "ops/wipe.h"

#define STATE_BYTES 200

typedef kemsoc_sha3_context sponge;
typedef uint32_t __attribute__((may_alias)) word;

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

static bool is_shake(unsigned function) { return function >= ENGINE_HASH_SHAKE128; }

/* The capacity is twice the digest. */
static size_t digest_bytes(size_t rate) { return (STATE_BYTES - rate) / 2; }

/* 0 for a function that this file does not offer. */
static size_t rate_of(unsigned function) {
    static const uint8_t rates[] = ENGINE_SPONGE_RATES;
    return function <= ENGINE_HASH_SHAKE256 ? rates[function] : 0;
}

/* These two stay within the current block. */
static void add_bytes(sponge *s, const uint8_t *in, size_t length) {
    uint8_t *state = (uint8_t *)s->lanes + s->position;
    s->position += length;
    if (((uintptr_t)state | (uintptr_t)in) % 4 == 0) {
        for (; length >= 4; length -= 4, state += 4, in += 4) {
            *(word *)state ^= *(const word *)in;
        }
    }
    for (; length != 0; length--) {
        *state++ ^= *in++;
    }
}

static void take_bytes(sponge *s, uint8_t *out, size_t length) {
    if (length != 0) {
        memcpy(out, (uint8_t *)s->lanes + s->position, length);
        s->position += length;
    }
}

static void pad(sponge *s) {
    uint8_t *const state = (uint8_t *)s->lanes;
    state[s->position] ^= s->padding;
    state[s->rate - 1] ^= 0x80;
    s->position = s->rate;
    s->is_squeezing = true;
}

#if KEMSOC_SHA3_ON_ENGINE

/* The bytes fill the current block and any number of whole ones. */
static void absorb_blocks(sponge *s, const uint8_t *in, size_t length) {
    hash_engine_init(s->function);
    hash_engine_restore(s->function, s->lanes, STATE_BYTES);
    /* The start of the block is in the state already, so zeros stand for it. */
    hash_engine_absorb_number(0, s->position);
    hash_engine_absorb(in, length);
    hash_engine_save(s->function, s->lanes, STATE_BYTES);
    s->position = 0;
}

/* The current block is used up, and at least a byte is wanted. */
static void squeeze_blocks(sponge *s, uint8_t *out, size_t length) {
    hash_engine_restore(s->function, s->lanes, STATE_BYTES);
    for (hash_engine_permute(); length > s->rate; hash_engine_permute()) {
        hash_engine_save(s->function, out, s->rate);
        out += s->rate, length -= s->rate;
    }
    hash_engine_save(s->function, out, length);
    s->position = length;
    if (is_shake(s->function)) {
        hash_engine_save(s->function, s->lanes, STATE_BYTES);
    }
}

#else

static void absorb_blocks(sponge *s, const uint8_t *in, size_t length) {
    while (length != 0) {
        const size_t part = s->rate - s->position;
        add_bytes(s, in, part);
        soft_keccak_f(s->lanes);
        s->position = 0;
        in += part, length -= part;
    }
}

static void squeeze_blocks(sponge *s, uint8_t *out, size_t length) {
    while (length != 0) {
        const size_t part = least(length, s->rate);
        soft_keccak_f(s->lanes);
        s->position = 0;
        take_bytes(s, out, part);
        out += part, length -= part;
    }
}

#endif

static void absorb(const hash_job *job) {
    sponge *const s = job->context;
    /* Find the remainder by subtraction, because a test forbids every division in the library. */
    size_t rest = job->in_length;
    for (size_t room = s->rate - s->position; rest >= room; room = s->rate) {
        rest -= room;
        __asm__("" : "+r"(rest));
    }
    if (rest != job->in_length) {
        absorb_blocks(s, job->in, job->in_length - rest);
    }
    add_bytes(s, job->in + (job->in_length - rest), rest);
}

static void squeeze(const hash_job *job) {
    sponge *const s = job->context;
    if (!s->is_squeezing) {
        pad(s);
    }
    const size_t ready = least(job->out_length, s->rate - s->position);
    take_bytes(s, job->out, ready);
    if (ready != job->out_length) {
        squeeze_blocks(s, job->out + ready, job->out_length - ready);
    }
}

static void hash_whole(const hash_job *job) {
#if KEMSOC_SHA3_ON_ENGINE
    hash_engine_init(job->function);
    hash_engine_absorb(job->in, job->in_length);
    hash_engine_squeeze(job->out, job->out_length);
#else
    sponge s;
    hash_job with_context = *job;
    with_context.context = &s;
    kemsoc_sha3_init(&s, job->function);
    absorb(&with_context);
    squeeze(&with_context);
#endif
}

void kemsoc_sha3_init(sponge *context, unsigned function) {
    static const uint8_t paddings[] = ENGINE_SPONGE_PADDINGS;
    kemsoc_sha3_erase(context);
    if (rate_of(function) != 0) {
        context->function = function;
        context->rate = rate_of(function);
        context->padding = paddings[function];
    }
}

int kemsoc_sha3_update(sponge *context, const void *in, size_t length) {
    if (context->rate == 0 || context->is_squeezing) {
        return KEMSOC_BAD_CONTEXT;
    }
    if (length < (size_t)(context->rate - context->position)) {
        add_bytes(context, in, length);
        wipe_registers();
        return 0;
    }
    const hash_job job = {context, sizeof *context, .in = in, .in_length = length};
    return hash_call(absorb, &job, KEMSOC_SHA3_ON_ENGINE);
}

static int call_to_squeeze(sponge *context, uint8_t *out, size_t length) {
    const hash_job job = {context, sizeof *context, .out = out, .out_length = length};
    return hash_call(squeeze, &job, KEMSOC_SHA3_ON_ENGINE);
}

int kemsoc_sha3_final(sponge *context, uint8_t *digest) {
    if (context->rate == 0 || is_shake(context->function)) {
        return KEMSOC_BAD_CONTEXT;
    }
    const int status = call_to_squeeze(context, digest, digest_bytes(context->rate));
    if (status == 0) {
        kemsoc_sha3_erase(context);
    }
    return status;
}

int kemsoc_shake_squeeze(sponge *context, uint8_t *out, size_t length) {
    if (context->rate == 0 || !is_shake(context->function)) {
        return KEMSOC_BAD_CONTEXT;
    }
    if (context->is_squeezing && length <= (size_t)(context->rate - context->position)) {
        take_bytes(context, out, length);
        wipe_registers();
        return 0;
    }
    return call_to_squeeze(context, out, length);
}

void kemsoc_sha3_erase(sponge *context) { wipe_words(context, sizeof *context); }

int kemsoc_sha3(unsigned function, uint8_t *out, size_t out_length, const void *in, size_t length) {
    const size_t rate = rate_of(function);
    if (rate == 0 || (!is_shake(function) && out_length > digest_bytes(rate))) {
        return KEMSOC_BAD_CONTEXT;
    }
    const hash_job job = {NULL, 0, in, length, out, out_length, function};
    return hash_call(hash_whole, &job, KEMSOC_SHA3_ON_ENGINE);
}
