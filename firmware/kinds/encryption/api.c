/* An encryption scheme's public functions: the guard around each of the scheme's own. Each scheme
 * compiles this file with its api.h, in which the plain names are the scheme's own functions. */
#include "api.h"

#include "call/guard.h"

#define PK CRYPTO_PUBLICKEYBYTES
#define SK CRYPTO_SECRETKEYBYTES
#define CT CRYPTO_CIPHERTEXTBYTES
#define MESSAGE CRYPTO_MAX_MESSAGEBYTES
#define LENGTH sizeof(unsigned long long)

/* A length that is too great is still too great after this, and fits a word. */
static inline size_t in_a_word(unsigned long long length) {
    return length > UINT32_MAX ? UINT32_MAX : length;
}

int KEMSOC_PUBLIC(crypto_encrypt_keypair)(uint8_t *pk, uint8_t *sk) {
    static const call_shape shape = {
        CALL_BODY(crypto_encrypt_keypair), {PK, SK}, .outputs = 2, .draws_coins = true};
    return call_guarded(pk, sk, NULL, NULL, 0, &shape);
}

/* This body and the next write their outputs last, so those may overlap the inputs as they are. */
int KEMSOC_PUBLIC(crypto_encrypt)(uint8_t *c, unsigned long long *clen, const uint8_t *m,
                                  unsigned long long mlen, const uint8_t *pk) {
    static const call_shape shape = {
        CALL_BODY(crypto_encrypt), {CT, LENGTH}, .outputs = 2, .draws_coins = true};
    return call_guarded(c, clen, m, pk, in_a_word(mlen), &shape);
}

int KEMSOC_PUBLIC(crypto_encrypt_open)(uint8_t *m, unsigned long long *mlen, const uint8_t *c,
                                       unsigned long long clen, const uint8_t *sk) {
    static const call_shape shape = {
        CALL_BODY(crypto_encrypt_open), {MESSAGE, LENGTH}, .outputs = 2};
    return call_guarded(m, mlen, c, sk, in_a_word(clen), &shape);
}

const encrypt_scheme crypto_encrypt_scheme = {
    .name = CRYPTO_ALGNAME,
    .pk_bytes = CRYPTO_PUBLICKEYBYTES,
    .sk_bytes = CRYPTO_SECRETKEYBYTES,
    .ct_bytes = CRYPTO_CIPHERTEXTBYTES,
    .max_message_bytes = CRYPTO_MAX_MESSAGEBYTES,
    .seed_bytes = CRYPTO_SEEDBYTES,
    .salt_bytes = CRYPTO_SALTBYTES,
    .keypair = KEMSOC_PUBLIC(crypto_encrypt_keypair),
    .encrypt = KEMSOC_PUBLIC(crypto_encrypt),
    .open = KEMSOC_PUBLIC(crypto_encrypt_open),
};
