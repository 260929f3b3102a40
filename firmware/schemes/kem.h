/* The KEMs in a firmware image, for code that serves whichever there are. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "call/call.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { KEYGEN, ENCAPS, DECAPS, OPERATIONS };

/* What ML-KEM returns when a key fails its check in FIPS 203, section 7. No output is written. */
enum {
    KEM_INVALID_PUBLIC_KEY = -4, /* from enc: a coefficient is q or more */
    KEM_INVALID_SECRET_KEY = -5, /* from dec: the stored hash is not that of the public key */
};

typedef struct {
    const char *name;
    size_t pk_bytes, sk_bytes, ct_bytes, ss_bytes;
    /* The lengths of each operation's requests to randombytes, ending with 0. */
    const uint16_t *keypair_draws, *enc_draws;
    int (*keypair)(uint8_t *pk, uint8_t *sk);
    int (*enc)(uint8_t *ct, uint8_t *ss, const uint8_t *pk);
    int (*dec)(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);
    /* NULL, or the scheme's own share of making the random bytes for KEYGEN or ENCAPS. Only the
     * harness of known answers and benchmarks calls it, after random_supply and before the count
     * starts. ntru-kem then keeps a secret from key generation to the next encapsulation. */
    void (*prepare)(unsigned operation);
} kem_scheme;

/* Generated: KEM_SCHEME_COUNT, and the largest sizes as KEM_MAX_PK_BYTES and so on. */
#include "kem_sizes.h"

extern const kem_scheme kem_schemes[KEM_SCHEME_COUNT];

#ifdef __cplusplus
}
#endif
