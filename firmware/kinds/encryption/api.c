/* An encryption scheme's public functions: the guard around each of the scheme's own. Each scheme
 * compiles this file with its api.h, in which the plain names are the scheme's own functions. */
#include "api.h"

#include "call/guard.h"
#include "random/supply.h"

#define PK ((call_buffer){(void *)pk, CRYPTO_PUBLICKEYBYTES})
#define SK ((call_buffer){(void *)sk, CRYPTO_SECRETKEYBYTES})

/* An input that is too long is still too long after this, and its length fits a size_t. */
static inline call_buffer input(const uint8_t *start, unsigned long long length, size_t longest) {
    return (call_buffer){(void *)start, length > longest ? longest + 1 : length};
}

static inline int keypair(const call_buffer *at) {
    return crypto_encrypt_keypair(at[0].start, at[1].start);
}

int KEMSOC_PUBLIC(crypto_encrypt_keypair)(uint8_t *pk, uint8_t *sk) {
    return call_guarded(keypair, PK, SK, random_supplied(), CALL_NO_BUFFER, CALL_NO_BUFFER);
}

static inline int encrypt_message(const call_buffer *at) {
    return crypto_encrypt(at[0].start, at[1].start, at[2].start, at[2].length, at[3].start);
}

int KEMSOC_PUBLIC(crypto_encrypt)(uint8_t *c, unsigned long long *clen, const uint8_t *m,
                                  unsigned long long mlen, const uint8_t *pk) {
    const call_buffer ciphertext = {c, CRYPTO_CIPHERTEXTBYTES}, length = {clen, sizeof *clen};
    const call_buffer message = input(m, mlen, CRYPTO_MAX_MESSAGEBYTES);
    return call_guarded(encrypt_message, ciphertext, length, message, PK, random_supplied());
}

static inline int open_ciphertext(const call_buffer *at) {
    return crypto_encrypt_open(at[0].start, at[1].start, at[2].start, at[2].length, at[3].start);
}

int KEMSOC_PUBLIC(crypto_encrypt_open)(uint8_t *m, unsigned long long *mlen, const uint8_t *c,
                                       unsigned long long clen, const uint8_t *sk) {
    const call_buffer message = {m, CRYPTO_MAX_MESSAGEBYTES}, length = {mlen, sizeof *mlen};
    const call_buffer ciphertext = input(c, clen, CRYPTO_CIPHERTEXTBYTES);
    return call_guarded(open_ciphertext, message, length, ciphertext, SK, CALL_NO_BUFFER);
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
