/* The hybrids are ordinary callers of the schemes, so another task's call may come between theirs.
 * Secrets pass from call to call in memory, and never through this file's registers. */
#include "library/hybrids.h"

#include <stdbool.h>
#include <string.h>

#include "call/guard.h"
#include "library/sha2.h"
#include "ops/wipe.h"
#include "schemes.h"

/* A KEM's secret, an X25519 key and an X25519 secret all have this length. */
#define PART_BYTES 32

static void erase(void *words, size_t length) {
    wipe_words(words, length);
    wipe_write_back(words, length);
}

void kemsoc_hybrid_abandon(kemsoc_hybrid_state *state) { erase(state, sizeof *state); }

#if defined(KEMSOC_HAS_X25519) && (defined(KEMSOC_HAS_ML_KEM_768) || defined(KEMSOC_HAS_SNTRUP761))

typedef struct {
    size_t client_share_bytes, server_share_bytes, secret_bytes;
    int (*keypair)(uint8_t *pk, uint8_t *sk);
    int (*enc)(uint8_t *ct, uint8_t *ss, const uint8_t *pk);
    int (*dec)(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);
    /* Without a hash, the two secrets side by side are the result. */
    int (*hash)(uint8_t *digest, const void *in, size_t length);
} hybrid;

typedef struct {
    _Alignas(4) uint8_t both[2 * PART_BYTES];
    uint8_t x25519_sk[PART_BYTES], x25519_pk[PART_BYTES];
} scratch;

/* Where the KEM's secret goes. X25519's follows it. */
static uint8_t *place_of_secrets(const hybrid *method, uint8_t *secret, scratch *own) {
    return method->hash ? own->both : secret;
}

static int conclude(const hybrid *method, int status, uint8_t *secret, scratch *own) {
    if (status == 0 && method->hash) {
        status = method->hash(secret, own->both, sizeof own->both);
    }
    if (status != 0) {
        memset(secret, 0, method->secret_bytes);
    }
    erase(own, sizeof *own);
    return status;
}

static int start(const hybrid *method, uint8_t *share, kemsoc_hybrid_state *state) {
    const size_t length = method->client_share_bytes;
    if (call_overlap(share, length, state, sizeof *state)) {
        return KEMSOC_OVERLAP;
    }
    state->method = method;
    int status = x25519_crypto_dh_keypair(share + length - PART_BYTES, state->x25519_sk);
    status = status ?: method->keypair(share, state->kem_sk);
    if (status != 0) {
        memset(share, 0, length);
        kemsoc_hybrid_abandon(state);
    }
    return status;
}

/* The share is written only when all of the client's has been read. */
static int respond(const hybrid *method, uint8_t *share, uint8_t *secret, const uint8_t *received,
                   size_t length) {
    if (length != method->client_share_bytes) {
        return HYBRID_WRONG_LENGTH;
    }
    if (call_overlap(secret, method->secret_bytes, received, length) ||
        call_overlap(secret, method->secret_bytes, share, method->server_share_bytes)) {
        return KEMSOC_OVERLAP;
    }
    scratch own;
    uint8_t *const both = place_of_secrets(method, secret, &own);
    const uint8_t *const peer = received + length - PART_BYTES;
    int status = x25519_crypto_dh_keypair(own.x25519_pk, own.x25519_sk);
    status = status ?: x25519_crypto_dh_derive(both + PART_BYTES, peer, own.x25519_sk);
    status = status ?: method->enc(share, both, received);
    const bool is_written = status == 0;
    if (is_written) {
        memcpy(share + method->server_share_bytes - PART_BYTES, own.x25519_pk, PART_BYTES);
    }
    status = conclude(method, status, secret, &own);
    if (status != 0 && (is_written || status == KEMSOC_RANDOM_FAILED)) {
        memset(share, 0, method->server_share_bytes);
    }
    return status;
}

static int open_share(const hybrid *method, uint8_t *secret, const uint8_t *received, size_t length,
                      const kemsoc_hybrid_state *state) {
    if (state->method != method) {
        return HYBRID_NOT_STARTED;
    }
    if (length != method->server_share_bytes) {
        return HYBRID_WRONG_LENGTH;
    }
    if (call_overlap(secret, method->secret_bytes, received, length) ||
        call_overlap(secret, method->secret_bytes, state, sizeof *state)) {
        return KEMSOC_OVERLAP;
    }
    scratch own;
    uint8_t *const both = place_of_secrets(method, secret, &own);
    const uint8_t *const peer = received + length - PART_BYTES;
    int status = x25519_crypto_dh_derive(both + PART_BYTES, peer, state->x25519_sk);
    status = status ?: method->dec(both, received, state->kem_sk);
    return conclude(method, status, secret, &own);
}

static int finish(const hybrid *method, uint8_t *secret, const uint8_t *received, size_t length,
                  kemsoc_hybrid_state *state) {
    const int status = open_share(method, secret, received, length, state);
    if (status != KEMSOC_BUSY) {
        kemsoc_hybrid_abandon(state);
    }
    return status;
}

/* The public functions of the hybrid with this name, on the KEM with this prefix. */
#define HYBRID(name, NAME, kem, KEM, hash)                                                         \
    _Static_assert(NAME##_CLIENT_SHARE_BYTES == KEM##_CRYPTO_PUBLICKEYBYTES + PART_BYTES &&        \
                       NAME##_SERVER_SHARE_BYTES == KEM##_CRYPTO_CIPHERTEXTBYTES + PART_BYTES &&   \
                       KEM##_CRYPTO_SECRETKEYBYTES <= sizeof((kemsoc_hybrid_state *)0)->kem_sk,    \
                   "hybrids.h and the KEM's sizes disagree");                                      \
    static const hybrid name = {NAME##_CLIENT_SHARE_BYTES,                                         \
                                NAME##_SERVER_SHARE_BYTES,                                         \
                                NAME##_SECRET_BYTES,                                               \
                                kem##_crypto_kem_keypair,                                          \
                                kem##_crypto_kem_enc,                                              \
                                kem##_crypto_kem_dec,                                              \
                                hash};                                                             \
    int kemsoc_##name##_start(uint8_t *client_share, kemsoc_hybrid_state *state) {                 \
        return start(&name, client_share, state);                                                  \
    }                                                                                              \
    int kemsoc_##name##_respond(uint8_t *server_share, uint8_t *secret,                            \
                                const uint8_t *client_share, size_t length) {                      \
        return respond(&name, server_share, secret, client_share, length);                         \
    }                                                                                              \
    int kemsoc_##name##_finish(uint8_t *secret, const uint8_t *server_share, size_t length,        \
                               kemsoc_hybrid_state *state) {                                       \
        return finish(&name, secret, server_share, length, state);                                 \
    }

#ifdef KEMSOC_HAS_ML_KEM_768
HYBRID(x25519mlkem768, X25519MLKEM768, ml_kem_768, ML_KEM_768, NULL)
HYBRID(mlkem768x25519_sha256, MLKEM768X25519_SHA256, ml_kem_768, ML_KEM_768, kemsoc_sha256)
#endif
#ifdef KEMSOC_HAS_SNTRUP761
HYBRID(sntrup761x25519_sha512, SNTRUP761X25519_SHA512, sntrup761, SNTRUP761, kemsoc_sha512)
#endif

#endif
