/* KEMs on a board: their self-test, and their commands of docs/serial.md. */
#include <stdio.h>

#include "apps/exchange.h"
#include "apps/first_answers.h"
#include "apps/kinds.h"
#include "random/known_answer.h"
#include "self_test.h"

enum {
    COMMAND_ENCAPS = 0x04,
    COMMAND_DECAPS,
    COMMAND_TEST_KNOWN_ANSWER = 0x10,
    COMMAND_TEST_KEYGEN,
    COMMAND_TEST_ENCAPS,
};

BUFFER pk[KEM_MAX_PK_BYTES];
BUFFER sk[KEM_MAX_SK_BYTES];
BUFFER ct[KEM_MAX_CT_BYTES];
BUFFER ss[KEM_MAX_SS_BYTES];
BUFFER decapsulated[KEM_MAX_SS_BYTES];
BUFFER coins[EXCHANGE_COIN_BYTES];
static uint8_t seed[DRBG_SEED_BYTES];
static uint32_t counts[OPERATIONS][2];

/* Zero unless the scheme's standard defines the operation on given coins. */
static const uint16_t given_coin_bytes[KEM_SCHEME_COUNT][2] = KEM_GIVEN_COIN_BYTES;

/* Run the operations from `first` to `last`. Without `draw`, their coins were given. */
static frame_status run(const kem_scheme *scheme, unsigned first, unsigned last, bool draw) {
    const exchange_buffers buffers = {
        pk, sk, ct, ss, decapsulated, {coins, coins}, {draw ? sizeof coins : 0}};
    for (unsigned operation = first; operation <= last; operation++) {
        const exchange_result result = exchange_run(scheme, operation, &buffers, draw);
        if (result.status != 0) {
            return result.status == KEM_INVALID_PUBLIC_KEY   ? STATUS_INVALID_PUBLIC_KEY
                   : result.status == KEM_INVALID_SECRET_KEY ? STATUS_INVALID_SECRET_KEY
                                                             : STATUS_FAILED;
        }
        counts[operation][0] = result.cycles;
        counts[operation][1] = result.random_cycles;
    }
    return STATUS_DONE;
}

static bool is_expected(const kem_scheme *scheme, const uint8_t *expected) {
    const answer_part parts[] = {
        {pk, scheme->pk_bytes}, {sk, scheme->sk_bytes},           {ct, scheme->ct_bytes},
        {ss, scheme->ss_bytes}, {decapsulated, scheme->ss_bytes},
    };
    return has_digest(parts, sizeof parts / sizeof *parts, expected);
}

bool kem_check_first_answers(void) {
    bool good = true;
    for (unsigned i = 0; i < KEM_SCHEME_COUNT; i++) {
        const kem_scheme *scheme = &kem_schemes[i];
        randombytes_init(self_test_seed);
        if (run(scheme, KEYGEN, DECAPS, true) == STATUS_DONE &&
            is_expected(scheme, self_test_digests[i])) {
            printf("%s: correct; cycles: keygen %lu, encaps %lu, decaps %lu\n", scheme->name,
                   (unsigned long)counts[KEYGEN][0], (unsigned long)counts[ENCAPS][0],
                   (unsigned long)counts[DECAPS][0]);
        } else {
            printf("%s: WRONG ANSWER\n", scheme->name);
            good = false;
        }
    }
    return good;
}

static unsigned first_operation(uint8_t command) {
    return command == COMMAND_DECAPS                                     ? DECAPS
           : command == COMMAND_ENCAPS || command == COMMAND_TEST_ENCAPS ? ENCAPS
                                                                         : KEYGEN;
}

frame_status kem_expect(const frame_header *request, unsigned place, frame_payload *in) {
    const kem_scheme *scheme = &kem_schemes[place];
    if (request->length > sizeof sk + sizeof ct) {
        return STATUS_TOO_LONG;
    }
    switch (request->code) {
    case COMMAND_KEYGEN:
        break;
    case COMMAND_ENCAPS:
        frame_add_field(in, pk, scheme->pk_bytes);
        break;
    case COMMAND_DECAPS:
        frame_add_field(in, sk, scheme->sk_bytes);
        frame_add_field(in, ct, scheme->ct_bytes);
        break;
    case COMMAND_TEST_KNOWN_ANSWER:
        frame_add_field(in, seed, sizeof seed);
        break;
    case COMMAND_TEST_KEYGEN:
    case COMMAND_TEST_ENCAPS: {
        const unsigned operation = first_operation(request->code);
        if (given_coin_bytes[place][operation] == 0) {
            return STATUS_UNKNOWN_COMMAND;
        }
        frame_add_field(in, pk, operation == ENCAPS ? scheme->pk_bytes : 0);
        frame_add_field(in, coins, given_coin_bytes[place][operation]);
        break;
    }
    default:
        return STATUS_UNKNOWN_COMMAND;
    }
    return in->length == request->length ? STATUS_DONE : STATUS_WRONG_LENGTH;
}

frame_status kem_perform(const frame_header *request, unsigned place,
                         const seeded_generator *generator, frame_payload *out) {
    const kem_scheme *scheme = &kem_schemes[place];
    const bool is_record = request->code == COMMAND_TEST_KNOWN_ANSWER;
    const bool is_random = request->code == COMMAND_KEYGEN || request->code == COMMAND_ENCAPS;
    const unsigned first = first_operation(request->code), last = is_record ? DECAPS : first;
    if (is_record) {
        board_use_known_answers(seed);
    } else if (is_random && !generator->is_seeded) {
        return STATUS_NOT_SEEDED;
    }

    frame_add_field(out, counts[first], (last + 1 - first) * sizeof counts[0]);
    if (first == KEYGEN) {
        frame_add_field(out, pk, scheme->pk_bytes);
        frame_add_field(out, sk, scheme->sk_bytes);
    }
    if (request->code == COMMAND_KEYGEN) {
        frame_add_field(out, coins, given_coin_bytes[place][KEYGEN]);
    }
    if (is_record || first == ENCAPS) {
        frame_add_field(out, ct, scheme->ct_bytes);
        frame_add_field(out, ss, scheme->ss_bytes);
    }
    if (last == DECAPS) {
        frame_add_field(out, decapsulated, scheme->ss_bytes);
    }
    return run(scheme, first, last, is_record || is_random);
}
