/* A context holds the chaining value and the bytes of an unfinished block, so only an update that
 * finishes a block is a call. The chaining value lies as the engine saves it: a digest, reversed.
 */
#include "library/sha2.h"

#include <string.h>

#include "engine_constants.h"
#include "library/hash_call.h"
#include "ops/hashing/sha2.h"
#include "ops/wipe.h"

/* Each function is written once, and compiled for both sizes with their constants. */
#define TEMPLATE __attribute__((always_inline)) static inline

typedef enum { SHA256 = 32, SHA512 = 64 } chain_bytes;

/* The first 64 fractional bits of the square roots of the first 16 primes. SHA-512 starts from the
 * first eight and SHA-256 from their high halves; SHA-384 from the rest, and SHA-224 from their low
 * halves. */
static const uint64_t square_roots[2][8] = {
    {0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
     0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179},
    {0xcbbb9d5dc1059ed8, 0x629a292a367cd507, 0x9159015a3070dd17, 0x152fecd8f70e5939,
     0x67332667ffc00b31, 0x8eb44a8768581511, 0xdb0c2e0d64f98fa7, 0x47b5481dbefa4fa4},
};

TEMPLATE void set_initial(chain_bytes size, uint32_t *chain, size_t digest_bytes) {
    const bool is_cut = digest_bytes != size;
    for (int i = 7; i >= 0; i--) {
        const uint64_t root = square_roots[is_cut][i];
        if (size == SHA512 || is_cut) {
            *chain++ = root;
        }
        if (size == SHA512 || !is_cut) {
            *chain++ = root >> 32;
        }
    }
}

TEMPLATE bool is_on_engine(chain_bytes size) {
    return size == SHA512 ? KEMSOC_SHA512_ON_ENGINE : KEMSOC_SHA256_ON_ENGINE;
}

TEMPLATE unsigned function_of(chain_bytes size) {
    return size == SHA512 ? ENGINE_HASH_SHA512 : ENGINE_HASH_SHA256;
}

/* The parts of a context of either size. */
typedef struct {
    kemsoc_sha2_progress *progress;
    uint32_t *chain;
    uint8_t *block;
    size_t held, context_bytes;
} view;

#define VIEW(c)                                                                                    \
    ((view){&(c)->progress, (c)->chain, (uint8_t *)(c)->block,                                     \
            (c)->progress.length % sizeof(c)->block, sizeof *(c)})

TEMPLATE view view_of(chain_bytes size, void *context) {
    return size == SHA512 ? VIEW((kemsoc_sha512_context *)context)
                          : VIEW((kemsoc_sha256_context *)context);
}

/* Whole blocks go through `resume`, `feed` and `suspend`. The engine needs no `soft`. */
typedef union {
    soft_sha256 sha256;
    soft_sha512 sha512;
} soft_hash;

/* The software keeps the eight words in the other order. */
TEMPLATE void copy_reversed(chain_bytes size, uint32_t *to, const uint32_t *from) {
    const size_t parts = size / 32;
    for (size_t i = 0; i < 8 * parts; i++) {
        to[i] = from[i ^ 7 * parts];
    }
}

TEMPLATE void resume(chain_bytes size, soft_hash *soft, const uint32_t *chain) {
    if (is_on_engine(size)) {
        hash_engine_init(function_of(size));
        hash_engine_restore(function_of(size), chain, size);
    } else if (size == SHA512) {
        soft->sha512.progress = (soft_sha2_progress){0, false};
        copy_reversed(size, soft->sha512.state, chain);
    } else {
        soft->sha256.progress = (soft_sha2_progress){0, false};
        copy_reversed(size, soft->sha256.state, chain);
    }
}

TEMPLATE void feed(chain_bytes size, soft_hash *soft, const uint8_t *in, size_t length) {
    if (is_on_engine(size)) {
        hash_engine_absorb(in, length);
    } else if (size == SHA512) {
        soft_sha512_absorb(&soft->sha512, in, length);
    } else {
        soft_sha256_absorb(&soft->sha256, in, length);
    }
}

/* A little-endian number, and then zeros. */
TEMPLATE void feed_number(chain_bytes size, soft_hash *soft, uint32_t number, size_t length) {
    if (is_on_engine(size)) {
        hash_engine_absorb_number(number, length);
        return;
    }
    for (uint32_t words[8] = {number}; length != 0; words[0] = 0) {
        const size_t part = length < sizeof words ? length : sizeof words;
        feed(size, soft, (const uint8_t *)words, part);
        length -= part;
    }
}

TEMPLATE void suspend(chain_bytes size, const soft_hash *soft, uint32_t *chain) {
    if (is_on_engine(size)) {
        hash_engine_save(function_of(size), chain, size);
    } else {
        copy_reversed(size, chain, size == SHA512 ? soft->sha512.state : soft->sha256.state);
    }
}

TEMPLATE void absorb(chain_bytes size, const hash_job *job) {
    const view v = view_of(size, job->context);
    const size_t rest = (v.held + job->in_length) % (2 * size), taken = job->in_length - rest;
    soft_hash soft;
    resume(size, &soft, v.chain);
    feed(size, &soft, v.block, v.held);
    feed(size, &soft, job->in, taken);
    suspend(size, &soft, v.chain);
    memcpy(v.block, job->in + taken, rest);
    v.progress->length += job->in_length;
}

/* The padding is a one bit, zeros, and the length in bits in the last eighth of a block. */
TEMPLATE void finish(chain_bytes size, const hash_job *job) {
    const view v = view_of(size, job->context);
    const size_t zeros = -(v.held + 1 + size / 4) % (2 * size) + size / 4 - 8;
    const uint64_t bits = 8 * v.progress->length;
    soft_hash soft;
    resume(size, &soft, v.chain);
    feed(size, &soft, v.block, v.held);
    feed_number(size, &soft, 0x80, 1 + zeros);
    feed_number(size, &soft, __builtin_bswap32(bits >> 32), 4);
    feed_number(size, &soft, __builtin_bswap32(bits), 4);
    suspend(size, &soft, v.chain);
    const uint8_t *from = (const uint8_t *)v.chain + size;
    for (uint8_t *out = job->out, *end = out + job->out_length; out != end;) {
        *out++ = *--from;
    }
    wipe_words(job->context, v.context_bytes);
}

/* With the whole message at hand, either back end can pad it. The job's context is the initial
 * chaining value. */
TEMPLATE void hash_whole(chain_bytes size, const hash_job *job) {
    soft_hash soft;
    if (is_on_engine(size) && job->out_length == size) {
        hash_engine_init(function_of(size));
    } else {
        resume(size, &soft, job->context);
    }
    feed(size, &soft, job->in, job->in_length);
    if (is_on_engine(size)) {
        hash_engine_squeeze(job->out, job->out_length);
    } else if (size == SHA512) {
        soft_sha512_squeeze(&soft.sha512, job->out, job->out_length);
    } else {
        soft_sha256_squeeze(&soft.sha256, job->out, job->out_length);
    }
}

static void absorb256(const hash_job *job) { absorb(SHA256, job); }
static void absorb512(const hash_job *job) { absorb(SHA512, job); }
static void finish256(const hash_job *job) { finish(SHA256, job); }
static void finish512(const hash_job *job) { finish(SHA512, job); }
static void hash_whole256(const hash_job *job) { hash_whole(SHA256, job); }
static void hash_whole512(const hash_job *job) { hash_whole(SHA512, job); }

TEMPLATE void init(chain_bytes size, void *context, size_t digest_bytes) {
    *(kemsoc_sha2_progress *)context = (kemsoc_sha2_progress){0, digest_bytes};
    set_initial(size, view_of(size, context).chain, digest_bytes);
}

TEMPLATE int update(chain_bytes size, void *context, const void *in, size_t length) {
    const view v = view_of(size, context);
    if (v.progress->digest_bytes == 0) {
        return KEMSOC_BAD_CONTEXT;
    }
    if (length >= 2 * size - v.held) {
        const hash_job job = {context, v.context_bytes, .in = in, .in_length = length};
        return hash_call(size == SHA512 ? absorb512 : absorb256, &job, is_on_engine(size));
    }
    if (length != 0) {
        v.progress->length += length;
        memcpy(v.block + v.held, in, length);
        wipe_registers();
    }
    return 0;
}

TEMPLATE int final(chain_bytes size, void *context, uint8_t *digest) {
    const view v = view_of(size, context);
    const size_t length = v.progress->digest_bytes;
    if (length == 0 || length > size) {
        return KEMSOC_BAD_CONTEXT;
    }
    const hash_job job = {context, v.context_bytes, .out = digest, .out_length = length};
    return hash_call(size == SHA512 ? finish512 : finish256, &job, is_on_engine(size));
}

TEMPLATE int at_once(chain_bytes size, uint8_t *digest, size_t digest_bytes, const void *in,
                     size_t length) {
    uint32_t chain[SHA512 / 4];
    if (!is_on_engine(size) || digest_bytes != size) {
        set_initial(size, chain, digest_bytes);
    }
    const hash_job job = {chain, 0, in, length, .out = digest, .out_length = digest_bytes};
    return hash_call(size == SHA512 ? hash_whole512 : hash_whole256, &job, is_on_engine(size));
}

void kemsoc_sha224_init(kemsoc_sha256_context *context) { init(SHA256, context, 28); }
void kemsoc_sha256_init(kemsoc_sha256_context *context) { init(SHA256, context, 32); }
void kemsoc_sha384_init(kemsoc_sha512_context *context) { init(SHA512, context, 48); }
void kemsoc_sha512_init(kemsoc_sha512_context *context) { init(SHA512, context, 64); }

int kemsoc_sha256_update(kemsoc_sha256_context *context, const void *in, size_t length) {
    return update(SHA256, context, in, length);
}

int kemsoc_sha512_update(kemsoc_sha512_context *context, const void *in, size_t length) {
    return update(SHA512, context, in, length);
}

int kemsoc_sha256_final(kemsoc_sha256_context *context, uint8_t *digest) {
    return final(SHA256, context, digest);
}

int kemsoc_sha512_final(kemsoc_sha512_context *context, uint8_t *digest) {
    return final(SHA512, context, digest);
}

void kemsoc_sha256_erase(kemsoc_sha256_context *context) { wipe_words(context, sizeof *context); }
void kemsoc_sha512_erase(kemsoc_sha512_context *context) { wipe_words(context, sizeof *context); }

int kemsoc_sha224(uint8_t *digest, const void *in, size_t length) {
    return at_once(SHA256, digest, 28, in, length);
}

int kemsoc_sha256(uint8_t *digest, const void *in, size_t length) {
    return at_once(SHA256, digest, 32, in, length);
}

int kemsoc_sha384(uint8_t *digest, const void *in, size_t length) {
    return at_once(SHA512, digest, 48, in, length);
}

int kemsoc_sha512(uint8_t *digest, const void *in, size_t length) {
    return at_once(SHA512, digest, 64, in, length);
}
