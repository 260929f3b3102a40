/* A KEM's public functions: the guard around each of the scheme's own. Each scheme compiles this
 * file with its api.h, in which the plain names are the scheme's own functions. */
#include "api.h"

#include "call/guard.h"

#define PK CRYPTO_PUBLICKEYBYTES
#define SK CRYPTO_SECRETKEYBYTES
#define CT CRYPTO_CIPHERTEXTBYTES
#define SS CRYPTO_BYTES

int KEMSOC_PUBLIC(crypto_kem_keypair)(uint8_t *pk, uint8_t *sk) {
    static const call_shape shape = {
        CALL_BODY(crypto_kem_keypair), {PK, SK}, .outputs = 2, .draws_coins = true};
    return call_guarded(pk, sk, NULL, NULL, 0, &shape);
}

int KEMSOC_PUBLIC(crypto_kem_enc)(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    static const call_shape shape = {
        CALL_BODY(crypto_kem_enc), {CT, SS, PK}, .outputs = 2, .draws_coins = true};
    return call_guarded(ct, ss, pk, NULL, 0, &shape);
}

int KEMSOC_PUBLIC(crypto_kem_dec)(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    static const call_shape shape = {CALL_BODY(crypto_kem_dec), {SS, CT, SK}, .outputs = 1};
    return call_guarded(ss, ct, sk, NULL, 0, &shape);
}

#ifdef CRYPTO_KEYPAIRCOINBYTES
int KEMSOC_PUBLIC(crypto_kem_keypair_derand)(uint8_t *pk, uint8_t *sk, const uint8_t *coins) {
    static const call_shape shape = {
        CALL_BODY(crypto_kem_keypair_derand), {PK, SK, CRYPTO_KEYPAIRCOINBYTES}, .outputs = 2};
    return call_guarded(pk, sk, coins, NULL, 0, &shape);
}

int KEMSOC_PUBLIC(crypto_kem_enc_derand)(uint8_t *ct, uint8_t *ss, const uint8_t *pk,
                                         const uint8_t *coins) {
    static const call_shape shape = {
        CALL_BODY(crypto_kem_enc_derand), {CT, SS, PK, CRYPTO_ENCCOINBYTES}, .outputs = 2};
    return call_guarded(ct, ss, pk, coins, 0, &shape);
}
#endif
