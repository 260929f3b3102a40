#include "apps/encryption.h"

#include "platforms/platform.h"
#include "random/known_answer.h"

typedef void (*any_function)(void);

/* platform_measure passes three arguments, so the count includes these few loads. */
static int call_encrypt(encryption_buffers *b, encrypt_function *encrypt) {
    return encrypt(b->ct, &b->ct_bytes, b->message, b->message_bytes, b->pk);
}

static int call_open(encryption_buffers *b, open_function *open, size_t ct_bytes) {
    return open(b->decrypted, &b->decrypted_bytes, b->ct, ct_bytes, b->sk);
}

static int measure(const encrypt_scheme *scheme, unsigned operation, encryption_buffers *b,
                   uint32_t *cycles) {
    switch (operation) {
    case KEYGEN:
        return platform_measure(b->pk, b->sk, NULL, (any_function)scheme->keypair, cycles);
    case ENCRYPT:
        return platform_measure(b, scheme->encrypt, NULL, (any_function)call_encrypt, cycles);
    default:
        return platform_measure(b, scheme->open, (const void *)scheme->ct_bytes,
                                (any_function)call_open, cycles);
    }
}

exchange_result encryption_run(const encrypt_scheme *scheme, unsigned operation,
                               encryption_buffers *b, bool draw) {
    exchange_result result = {0};
    if (!draw || operation == DECRYPT) {
        random_supply(b->coins, b->coin_bytes);
        result.status = measure(scheme, operation, b, &result.cycles);
        return result;
    }

    const unsigned requests = operation == KEYGEN ? 2 : 1;
    const size_t request = operation == KEYGEN ? scheme->seed_bytes : scheme->salt_bytes;
    for (size_t drawn = 0; drawn + requests * request <= b->coin_bytes; result.retries++) {
        const uint64_t start = platform_cycles();
        for (unsigned i = 0; i < requests; i++, drawn += request) {
            randombytes(b->coins + drawn, request);
        }
        result.random_cycles += platform_cycles() - start;

        /* A call that finds too few coins goes on with the generator. */
        const drbg saved = *randombytes_generator();
        random_supply(b->coins, drawn);
        result.status = measure(scheme, operation, b, &result.cycles);
        if (!random_supply_fell_short() || result.status != 0) {
            return result;
        }
        *randombytes_generator() = saved;
    }
    result.status = EXCHANGE_OUT_OF_COINS;
    result.retries--;
    return result;
}

exchange_result encryption_run_record(const encrypt_scheme *scheme, unsigned operation,
                                      encryption_buffers *b) {
    if (operation == ENCRYPT) {
        randombytes(b->message, b->message_bytes);
    }
    return encryption_run(scheme, operation, b, true);
}
