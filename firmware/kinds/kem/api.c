/* A KEM's public functions: the guard around each of the scheme's own. Each scheme compiles this
 * file with its api.h, in which the plain names are the scheme's own functions. */
#include "api.h"

#include "call/guard.h"
#include "random/supply.h"

#define PK ((call_buffer){(void *)pk, CRYPTO_PUBLICKEYBYTES})
#define SK ((call_buffer){(void *)sk, CRYPTO_SECRETKEYBYTES})
#define CT ((call_buffer){(void *)ct, CRYPTO_CIPHERTEXTBYTES})
#define SS ((call_buffer){ss, CRYPTO_BYTES})

static inline int keypair(const call_buffer *at) {
    return crypto_kem_keypair(at[0].start, at[1].start);
}

int KEMSOC_PUBLIC(crypto_kem_keypair)(uint8_t *pk, uint8_t *sk) {
    return call_guarded(keypair, PK, SK, random_supplied(), CALL_NO_BUFFER, CALL_NO_BUFFER);
}

static inline int enc(const call_buffer *at) {
    return crypto_kem_enc(at[0].start, at[1].start, at[2].start);
}

int KEMSOC_PUBLIC(crypto_kem_enc)(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    return call_guarded(enc, CT, SS, PK, random_supplied(), CALL_NO_BUFFER);
}

static inline int dec(const call_buffer *at) {
    return crypto_kem_dec(at[0].start, at[2].start, at[3].start);
}

int KEMSOC_PUBLIC(crypto_kem_dec)(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    return call_guarded(dec, SS, CALL_NO_BUFFER, CT, SK, CALL_NO_BUFFER);
}

#ifdef CRYPTO_KEYPAIRCOINBYTES
static inline int keypair_derand(const call_buffer *at) {
    return crypto_kem_keypair_derand(at[0].start, at[1].start, at[2].start);
}

int KEMSOC_PUBLIC(crypto_kem_keypair_derand)(uint8_t *pk, uint8_t *sk, const uint8_t *coins) {
    const call_buffer given = {(void *)coins, CRYPTO_KEYPAIRCOINBYTES};
    return call_guarded(keypair_derand, PK, SK, given, CALL_NO_BUFFER, CALL_NO_BUFFER);
}

static inline int enc_derand(const call_buffer *at) {
    return crypto_kem_enc_derand(at[0].start, at[1].start, at[2].start, at[3].start);
}

int KEMSOC_PUBLIC(crypto_kem_enc_derand)(uint8_t *ct, uint8_t *ss, const uint8_t *pk,
                                         const uint8_t *coins) {
    const call_buffer given = {(void *)coins, CRYPTO_ENCCOINBYTES};
    return call_guarded(enc_derand, CT, SS, PK, given, CALL_NO_BUFFER);
}
#endif
