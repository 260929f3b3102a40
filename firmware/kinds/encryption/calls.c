/* The measured calls of an encryption scheme that take more than three arguments. */
#include <string.h>

#include "apps/operation.h"
#include "random/random.h"
#include "schemes/encrypt.h"

/* These are not on the stack, because the decrypted length is a secret. */
static struct arguments {
    uint8_t *out;
    const uint8_t *in, *key;
    size_t in_length;
    unsigned long long out_length;
} arguments;

/* platform_measure passes three arguments, so the count includes these few loads. Both functions
 * of the API have the type encrypt_function. */
static int unpack_and_call(struct arguments *a, encrypt_function *function) {
    return function(a->out, &a->out_length, a->in, a->in_length, a->key);
}

static operation_result measure(const operation *op, buffer *buffers, coin_source source,
                                unsigned out, unsigned in, unsigned key) {
    arguments = (struct arguments){buffers[out].bytes, buffers[in].bytes, buffers[key].bytes,
                                   buffers[in].length, 0};
    const measured_call call = {(any_function)unpack_and_call, {&arguments, op->function}};
    return operation_measure(op, buffers, source, &call);
}

/* A known-answer record draws its message before the salts, and keeps the salt that was taken. */
operation_result run_encrypt(const operation *op, buffer *buffers, coin_source source) {
    buffer *const message = &buffers[ENCRYPTION_MSG], *const salt = &buffers[ENCRYPTION_B];
    if (source == COINS_OF_RECORD) {
        const size_t length = buffers[ENCRYPTION_MLEN].bytes[0];
        if (length > message->length) {
            return (operation_result){.status = CRYPTO_MESSAGE_TOO_LONG};
        }
        message->length = length;
        randombytes(message->bytes, length);
    }
    operation_result result =
        measure(op, buffers, source, ENCRYPTION_CT, ENCRYPTION_MSG, ENCRYPTION_PK);
    if (result.status == 0 && arguments.out_length != buffers[ENCRYPTION_CT].length) {
        result.status = CRYPTO_FAILED;
    }
    if (source == COINS_OF_RECORD) {
        memcpy(salt->bytes, buffers[op->coins].bytes + result.retries * salt->length, salt->length);
    }
    return result;
}

operation_result run_decrypt(const operation *op, buffer *buffers, coin_source source) {
    const buffer *const padded = &buffers[ENCRYPTION_DECRYPTED];
    const operation_result result =
        measure(op, buffers, source, ENCRYPTION_DECRYPTED, ENCRYPTION_CT, ENCRYPTION_SK);
    padded->bytes[padded->length - 1] = (uint8_t)arguments.out_length;
    return result;
}
