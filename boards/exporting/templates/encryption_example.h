/* The example's check of each encryption scheme. Part of main.c. */
#include "engine_constants.h"
#include "ops/hashing/sponge.h"

#include "encryption_answers.h"

static int encrypts_correctly(const encrypt_scheme *scheme, const uint8_t *expected) {
    static const uint8_t rates[] = ENGINE_SPONGE_RATES, paddings[] = ENGINE_SPONGE_PADDINGS;
    static uint8_t pk[ENCRYPTION_MAX_PK_BYTES], sk[ENCRYPTION_MAX_SK_BYTES];
    static uint8_t ct[ENCRYPTION_MAX_CT_BYTES], decrypted[ENCRYPTION_MAX_MSG_BYTES];
    uint8_t message[ENCRYPTION_ANSWER_MESSAGE_BYTES], digest[32];
    unsigned long long ct_length, decrypted_length;

    drbg_init(&generator, encryption_answer_seed);
    if (scheme->keypair(pk, sk)) {
        return 0;
    }
    randombytes(message, sizeof message);
    if (scheme->encrypt(ct, &ct_length, message, sizeof message, pk) ||
        scheme->open(decrypted, &decrypted_length, ct, ct_length, sk)) {
        return 0;
    }

    soft_sponge sponge;
    soft_sponge_init(&sponge, rates[ENGINE_HASH_SHA3_256], paddings[ENGINE_HASH_SHA3_256]);
    soft_sponge_absorb(&sponge, pk, scheme->pk_bytes);
    soft_sponge_absorb(&sponge, sk, scheme->sk_bytes);
    soft_sponge_absorb(&sponge, ct, ct_length);
    soft_sponge_absorb(&sponge, decrypted, decrypted_length);
    soft_sponge_squeeze(&sponge, digest, sizeof digest);
    return !memcmp(digest, expected, sizeof digest);
}

static void check_encryption(void) {
    for (size_t i = 0; i < sizeof encryption_answers / sizeof encryption_answers[0]; i++) {
        const encrypt_scheme *scheme = encryption_answers[i].scheme;
        const int is_right = encrypts_correctly(scheme, encryption_answers[i].digest);
        printf("%s: %s\n", scheme->name, is_right ? "correct" : "WRONG ANSWER");
    }
}
