/* Public-key encryption in NIST's API. A scheme's api.h names its functions and sizes.
 *
 * crypto_encrypt writes CRYPTO_CIPHERTEXTBYTES for a message of up to CRYPTO_MAX_MESSAGEBYTES. If
 * it fails, *clen is 0.
 *
 * crypto_encrypt_open always writes CRYPTO_MAX_MESSAGEBYTES to m: the message and then zeros. If
 * it fails, they are all zeros and *mlen is 0.
 *
 * Buffers may have any alignment, and the message may lie in the ciphertext's buffer.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "call/call.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What the functions return, beside 0 and those of call.h. */
enum {
    CRYPTO_FAILED = -1, /* a ciphertext fails any check; or the random bytes never gave a key */
    CRYPTO_ENGINE_REFUSED = -2,
    CRYPTO_INVALID_PUBLIC_KEY = -4, /* a wrong header, or no salt passes the weight test */
    CRYPTO_INVALID_SECRET_KEY = -5, /* a wrong header */
    CRYPTO_MESSAGE_TOO_LONG = -6,
};

typedef int keypair_function(uint8_t *pk, uint8_t *sk);
typedef int encrypt_function(uint8_t *c, unsigned long long *clen, const uint8_t *m,
                             unsigned long long mlen, const uint8_t *pk);
typedef int open_function(uint8_t *m, unsigned long long *mlen, const uint8_t *c,
                          unsigned long long clen, const uint8_t *sk);

/* For code that serves several schemes. Each is NAME_crypto_encrypt_scheme. */
typedef struct {
    const char *name;
    size_t pk_bytes, sk_bytes, ct_bytes, max_message_bytes;
    /* Each attempt at a key makes two requests to randombytes, and at a ciphertext one. */
    size_t seed_bytes, salt_bytes;
    keypair_function *keypair;
    encrypt_function *encrypt;
    open_function *open;
} encrypt_scheme;

#ifdef __cplusplus
}
#endif
