/* The generator behind NIST's known-answer files: CTR_DRBG (SP 800-90A) on AES-256, with no
 * derivation function, personalisation string or reseeding. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define DRBG_SEED_BYTES 48

typedef struct {
    uint8_t key[32];
    uint8_t counter[16]; /* big-endian */
} drbg;

void drbg_init(drbg *state, const uint8_t seed[DRBG_SEED_BYTES]);

/* Every call ends with a new key, so two requests give other bytes than one of their joint size.
 * Nothing of the old key stays on the stack or in the registers. */
void drbg_generate(drbg *state, uint8_t *out, size_t length);

#ifdef __cplusplus
}
#endif
