/* Encryption on a board: its self-test, and its commands of docs/serial.md. */
#include <stdio.h>
#include <string.h>

#include "apps/encryption.h"
#include "apps/first_answers.h"
#include "apps/kinds.h"
#include "encryption_answers.h"
#include "random/known_answer.h"

enum {
    COMMAND_ENCRYPT = 0x30,
    COMMAND_DECRYPT,
    COMMAND_TEST_ENCRYPTION,
};

BUFFER pk[ENCRYPTION_MAX_PK_BYTES];
BUFFER sk[ENCRYPTION_MAX_SK_BYTES];
BUFFER ct[ENCRYPTION_MAX_CT_BYTES];
/* A reply has few fields, so the salt follows the message, and a length what was decrypted. */
BUFFER message[ENCRYPTION_MAX_MSG_BYTES + ENCRYPTION_MAX_SALT_BYTES];
BUFFER decrypted[ENCRYPTION_MAX_MSG_BYTES + 1];
BUFFER coins[ENCRYPTION_COIN_BYTES];
static struct {
    uint8_t seed[DRBG_SEED_BYTES], message_bytes;
} record;
static uint32_t counts[OPERATIONS][2];

/* Run the operations from `first` to `last`; all three make a known-answer record. */
static frame_status run(const encrypt_scheme *scheme, unsigned first, unsigned last,
                        size_t message_bytes) {
    encryption_buffers b = {pk, sk, ct, message, decrypted, coins, sizeof coins, message_bytes,
                            0,  0};
    for (unsigned operation = first; operation <= last; operation++) {
        const exchange_result result = first == last ? encryption_run(scheme, operation, &b, true)
                                                     : encryption_run_record(scheme, operation, &b);
        if (result.status != 0) {
            return result.status == CRYPTO_INVALID_PUBLIC_KEY   ? STATUS_INVALID_PUBLIC_KEY
                   : result.status == CRYPTO_INVALID_SECRET_KEY ? STATUS_INVALID_SECRET_KEY
                                                                : STATUS_FAILED;
        }
        counts[operation][0] = result.cycles;
        counts[operation][1] = result.random_cycles;
        if (operation == ENCRYPT) {
            const size_t salt = scheme->salt_bytes;
            memcpy(message + message_bytes, coins + result.retries * salt, salt);
        }
    }
    decrypted[scheme->max_message_bytes] = (uint8_t)b.decrypted_bytes;
    return STATUS_DONE;
}

static bool is_expected(const encrypt_scheme *scheme, const uint8_t *expected) {
    const answer_part parts[] = {
        {pk, scheme->pk_bytes},
        {sk, scheme->sk_bytes},
        {ct, scheme->ct_bytes},
        {decrypted, decrypted[scheme->max_message_bytes]},
    };
    return has_digest(parts, sizeof parts / sizeof *parts, expected);
}

bool encryption_check_first_answers(void) {
    bool good = true;
    for (size_t i = 0; i < sizeof encryption_answers / sizeof encryption_answers[0]; i++) {
        const encrypt_scheme *scheme = encryption_answers[i].scheme;
        randombytes_init(encryption_answer_seed);
        if (run(scheme, KEYGEN, DECRYPT, ENCRYPTION_ANSWER_MESSAGE_BYTES) == STATUS_DONE &&
            is_expected(scheme, encryption_answers[i].digest)) {
            printf("%s: correct; cycles: keygen %lu, encrypt %lu, decrypt %lu\n", scheme->name,
                   (unsigned long)counts[KEYGEN][0], (unsigned long)counts[ENCRYPT][0],
                   (unsigned long)counts[DECRYPT][0]);
        } else {
            printf("%s: WRONG ANSWER\n", scheme->name);
            good = false;
        }
    }
    return good;
}

frame_status encryption_expect(const frame_header *request, unsigned place, frame_payload *in) {
    const encrypt_scheme *scheme = encryption_answers[place].scheme;
    if (request->length > sizeof sk + sizeof ct) {
        return STATUS_TOO_LONG;
    }
    switch (request->code) {
    case COMMAND_KEYGEN:
        break;
    case COMMAND_ENCRYPT:
        if (request->length - scheme->pk_bytes > scheme->max_message_bytes) {
            return STATUS_WRONG_LENGTH;
        }
        frame_add_field(in, pk, scheme->pk_bytes);
        frame_add_field(in, message, request->length - scheme->pk_bytes);
        break;
    case COMMAND_DECRYPT:
        frame_add_field(in, sk, scheme->sk_bytes);
        frame_add_field(in, ct, scheme->ct_bytes);
        break;
    case COMMAND_TEST_ENCRYPTION:
        frame_add_field(in, &record, sizeof record);
        break;
    default:
        return STATUS_UNKNOWN_COMMAND;
    }
    return in->length == request->length ? STATUS_DONE : STATUS_WRONG_LENGTH;
}

frame_status encryption_perform(const frame_header *request, unsigned place,
                                const seeded_generator *generator, frame_payload *out) {
    const encrypt_scheme *scheme = encryption_answers[place].scheme;
    const bool is_test = request->code == COMMAND_TEST_ENCRYPTION;
    const unsigned first = request->code == COMMAND_DECRYPT   ? DECRYPT
                           : request->code == COMMAND_ENCRYPT ? ENCRYPT
                                                              : KEYGEN;
    const unsigned last = is_test ? DECRYPT : first;
    const size_t message_bytes =
        first == ENCRYPT ? request->length - scheme->pk_bytes : record.message_bytes;
    if (message_bytes > scheme->max_message_bytes) {
        return STATUS_WRONG_LENGTH;
    }
    if (is_test) {
        board_use_known_answers(record.seed);
    } else if (first != DECRYPT && !generator->is_seeded) {
        return STATUS_NOT_SEEDED;
    }

    frame_add_field(out, counts[first], (last + 1 - first) * sizeof counts[0]);
    if (first == KEYGEN) {
        frame_add_field(out, pk, scheme->pk_bytes);
        frame_add_field(out, sk, scheme->sk_bytes);
    }
    if (is_test) {
        frame_add_field(out, message, message_bytes + scheme->salt_bytes);
    }
    if (is_test || first == ENCRYPT) {
        frame_add_field(out, ct, scheme->ct_bytes);
    }
    if (last == DECRYPT) {
        frame_add_field(out, decrypted, scheme->max_message_bytes + 1);
    }
    return run(scheme, first, last, message_bytes);
}
