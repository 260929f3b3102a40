/* Signatures, in the API of FIPS 204. A scheme's api.h names its functions and sizes, and
 * docs/signatures.md describes them.
 *
 * Buffers may have any alignment, and an empty message or context may be NULL. A signature may
 * overlap the message and the context, but not the secret key.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "call/call.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SIGN_SEED_BYTES 32
#define SIGN_RND_BYTES 32
#define SIGN_MU_BYTES 64
#define SIGN_MOST_CONTEXT_BYTES 255
#define SIGN_MOST_DIGEST_BYTES 64

/* What the functions return, beside 0 and those of call.h. */
enum {
    SIGN_REJECTED = -1,            /* the signature is not valid for this key and message */
    SIGN_ENGINE_REFUSED = -2,      /* the engine refused a command; the outputs are zeros */
    SIGN_ATTEMPTS_EXHAUSTED = -24, /* only a damaged secret key does this; the outputs are zeros */
    /* After these, nothing was written. */
    SIGN_INVALID_SECRET_KEY = -5, /* a coefficient of s1 or s2 is out of range */
    SIGN_CONTEXT_TOO_LONG = -25,
    SIGN_WRONG_SIGNATURE_LENGTH = -26,
    SIGN_UNKNOWN_PREHASH = -27,
    SIGN_WRONG_DIGEST_LENGTH = -28, /* a digest does not suit its pre-hash, or mu is not 64 bytes */
};

/* The function that made a digest. The numbers are those of mldsa-native. */
enum {
    SIGN_PREHASH_SHA2_224 = 1,
    SIGN_PREHASH_SHA2_256,
    SIGN_PREHASH_SHA2_384,
    SIGN_PREHASH_SHA2_512,
    SIGN_PREHASH_SHA2_512_224,
    SIGN_PREHASH_SHA2_512_256,
    SIGN_PREHASH_SHA3_224,
    SIGN_PREHASH_SHA3_256,
    SIGN_PREHASH_SHA3_384,
    SIGN_PREHASH_SHA3_512,
    SIGN_PREHASH_SHAKE_128, /* of 32 bytes */
    SIGN_PREHASH_SHAKE_256, /* of 64 bytes */
};

/* For code that serves several schemes. Each is NAME_crypto_sign_scheme. */
typedef struct {
    const char *name;
    size_t pk_bytes, sk_bytes, signature_bytes;
    int (*keypair)(uint8_t *pk, uint8_t *sk);
    int (*signature)(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                     const uint8_t *ctx, size_t ctxlen, const uint8_t *sk);
    int (*verify)(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                  const uint8_t *ctx, size_t ctxlen, const uint8_t *pk);
} sign_scheme;

#ifdef KEMSOC_IN_CALL
/* A scheme defines four functions, and kinds/signature/api.c builds all public ones on them:
 *
 *   int crypto_sign_keypair(uint8_t *pk, uint8_t *sk);
 *   int crypto_sign_keypair_internal(uint8_t *pk, uint8_t *sk, const uint8_t *seed);
 *   int crypto_sign_signature_internal(uint8_t *sig, const uint8_t *sk, const sign_input *input);
 *   int crypto_sign_verify_internal(const uint8_t *sig, const uint8_t *pk,
 *                                   const sign_input *input);
 *
 * Each returns SIGN_ENGINE_REFUSED if ops_end fails. Signing reads all of its input before it
 * writes to `sig`, where that input may lie. It leaves `sig` alone when it returns
 * SIGN_INVALID_SECRET_KEY.
 */

/* Its length is 1 or more, and has no upper limit. */
typedef struct {
    const uint8_t *bytes;
    size_t length;
} sign_piece;

#define SIGN_MOST_PIECES 4

typedef struct {
    /* The bytes of mu. If this is NULL, the formatted message M' is the pieces, end to end. */
    const uint8_t *mu;
    /* For signing, the bytes of rnd. If this is NULL, the scheme takes them as coins. */
    const uint8_t *rnd;
    size_t piece_count;
    sign_piece pieces[SIGN_MOST_PIECES];
} sign_input;
#endif

#ifdef __cplusplus
}
#endif
