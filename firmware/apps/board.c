/* A board's firmware: the self-test, then the commands of docs/serial.md.
 *
 * All static variables are zeroed after each request, those of schemes and of the known-answer
 * generator included. What must last is in main's frame.
 */
#include <stdlib.h>

#include "apps/first_answers.h"
#include "apps/frames.h"
#include "apps/kinds.h"
#include "board_settings.h"
#include "ops/wipe.h"
#include "random/known_answer.h"
#include "random/seeded.h"

enum {
    COMMAND_IDENTIFY = 0x01,
    COMMAND_SEED,
    COMMAND_KEYGEN,
    COMMAND_ENCAPS,
    COMMAND_DECAPS,
    COMMAND_TEST_KNOWN_ANSWER = 0x10,
    COMMAND_TEST_KEYGEN,
    COMMAND_TEST_ENCAPS,
};

#define HOST_SEED_BYTES 32
#define LONGEST_REQUEST (KEM_SCHEME_COUNT ? KEM_MAX_SK_BYTES + KEM_MAX_CT_BYTES : HOST_SEED_BYTES)
#define COIN_BYTES (KEM_MAX_COIN_BYTES + KEM_MAX_SPARE_COIN_BYTES)
/* The stack that a wipe leaves for its own frames, and the most that it sweeps. */
#define WIPE_MARGIN_BYTES 128
#define WIPE_MOST_BYTES (2 * BOARD_STACK_BYTES)

typedef struct {
    seeded_generator generator;
    bool healthy;
} lasting_state;

extern uint8_t bss_start[], bss_end[], stack_limit[];

#define BUFFER static _Alignas(32) uint8_t

BUFFER pk[KEM_MAX_PK_BYTES];
BUFFER sk[KEM_MAX_SK_BYTES];
BUFFER ct[KEM_MAX_CT_BYTES];
BUFFER ss[KEM_MAX_SS_BYTES];
BUFFER decapsulated[KEM_MAX_SS_BYTES];
BUFFER coins[COIN_BYTES];
static uint8_t seed[DRBG_SEED_BYTES];
#if KEM_SCHEME_COUNT
static uint32_t counts[OPERATIONS][2];
#endif

/* A request sets at most one of these. */
static seeded_generator *real_source;
static bool uses_known_answers;

static const exchange_buffers drawn = {pk, sk, ct, ss, decapsulated, {coins, coins}, {COIN_BYTES}};

void randombytes(uint8_t *out, size_t length) {
    if (uses_known_answers) {
        drbg_generate(randombytes_generator(), out, length);
    } else if (!real_source || !seeded_generate(real_source, out, length)) {
        abort();
    }
}

#if SCHEME_COUNT > KEM_SCHEME_COUNT
void board_use_known_answers(const uint8_t *known_seed) {
    randombytes_init(known_seed);
    uses_known_answers = true;
}
#endif

#if KEM_SCHEME_COUNT
static const exchange_buffers given = {pk, sk, ct, ss, decapsulated, {coins, coins}, {0}};

/* Zero unless the scheme's standard defines the operation on given coins. */
static size_t given_coin_bytes(const frame_header *request, unsigned operation) {
    static const uint8_t lengths[KEM_SCHEME_COUNT][2] = BOARD_GIVEN_COIN_BYTES;
    return lengths[request->scheme][operation];
}
#endif

/* Whether this is a command for one of `count` schemes from `first`, and not for the board. */
#define IS_FOR(request, first, count)                                                              \
    ((request)->code != COMMAND_IDENTIFY && (request)->code != COMMAND_SEED &&                     \
     (unsigned)((request)->scheme - (first)) < (count))

/* Say where the request's payload goes, or why it is not wanted. */
static frame_status expect(const frame_header *request, frame_payload *in) {
#define EXPECT(prefix, first, count)                                                               \
    if (IS_FOR(request, first, count)) {                                                           \
        return prefix##_expect(request, request->scheme - first, in);                              \
    }
    OTHER_KINDS(EXPECT)
    if (request->length > LONGEST_REQUEST) {
        return STATUS_TOO_LONG;
    }
    if (request->scheme >= SCHEME_COUNT) {
        return STATUS_UNKNOWN_SCHEME;
    }
#if KEM_SCHEME_COUNT
    const kem_scheme *scheme = &kem_schemes[request->scheme];
#endif
    switch (request->code) {
    case COMMAND_IDENTIFY:
    case COMMAND_KEYGEN:
        break;
    case COMMAND_SEED:
        frame_add_field(in, seed, HOST_SEED_BYTES);
        break;
#if KEM_SCHEME_COUNT
    case COMMAND_ENCAPS:
        frame_add_field(in, pk, scheme->pk_bytes);
        break;
    case COMMAND_DECAPS:
        frame_add_field(in, sk, scheme->sk_bytes);
        frame_add_field(in, ct, scheme->ct_bytes);
        break;
    case COMMAND_TEST_KNOWN_ANSWER:
        frame_add_field(in, seed, DRBG_SEED_BYTES);
        break;
    case COMMAND_TEST_KEYGEN:
    case COMMAND_TEST_ENCAPS: {
        const unsigned operation = request->code == COMMAND_TEST_KEYGEN ? KEYGEN : ENCAPS;
        if (given_coin_bytes(request, operation) == 0) {
            return STATUS_UNKNOWN_COMMAND;
        }
        frame_add_field(in, pk, operation == ENCAPS ? scheme->pk_bytes : 0);
        frame_add_field(in, coins, given_coin_bytes(request, operation));
        break;
    }
#endif
    default:
        return STATUS_UNKNOWN_COMMAND;
    }
    return in->length == request->length ? STATUS_DONE : STATUS_WRONG_LENGTH;
}

#if KEM_SCHEME_COUNT
/* Run the operations from `first` to `last`, and list their counts and outputs. */
static frame_status run(const kem_scheme *scheme, unsigned first, unsigned last, bool draw,
                        frame_payload *out) {
    frame_add_field(out, counts[first], (last + 1 - first) * sizeof counts[0]);
    for (unsigned operation = first; operation <= last; operation++) {
        const exchange_result result =
            exchange_run(scheme, operation, draw ? &drawn : &given, draw);
        if (result.status != 0) {
            return result.status == KEM_INVALID_PUBLIC_KEY   ? STATUS_INVALID_PUBLIC_KEY
                   : result.status == KEM_INVALID_SECRET_KEY ? STATUS_INVALID_SECRET_KEY
                                                             : STATUS_FAILED;
        }
        counts[operation][0] = result.cycles;
        counts[operation][1] = result.random_cycles;
        if (operation == KEYGEN) {
            frame_add_field(out, pk, scheme->pk_bytes);
            frame_add_field(out, sk, scheme->sk_bytes);
        } else if (operation == ENCAPS) {
            frame_add_field(out, ct, scheme->ct_bytes);
            frame_add_field(out, ss, scheme->ss_bytes);
        } else {
            frame_add_field(out, decapsulated, scheme->ss_bytes);
        }
    }
    return STATUS_DONE;
}
#endif

static frame_status perform(lasting_state *state, const frame_header *request, frame_payload *out) {
#if KEM_SCHEME_COUNT
    const kem_scheme *scheme = &kem_schemes[request->scheme];
#endif
    if (request->code == COMMAND_IDENTIFY) {
        frame_add_field(out, &state->healthy, 1);
        frame_add_field(out, BOARD_IDENTITY, sizeof BOARD_IDENTITY - 1);
        return STATUS_DONE;
    }
    if (!state->healthy) {
        return STATUS_SELF_TEST_FAILED;
    }
#define PERFORM(prefix, first, count)                                                              \
    if (IS_FOR(request, first, count)) {                                                           \
        real_source = &state->generator;                                                           \
        return prefix##_perform(request, request->scheme - first, real_source, out);               \
    }
    OTHER_KINDS(PERFORM)
#if KEM_SCHEME_COUNT == 0
    seeded_mix(&state->generator, seed, HOST_SEED_BYTES); /* the one command that is left */
    return STATUS_DONE;
#else
    switch (request->code) {
    case COMMAND_SEED:
        seeded_mix(&state->generator, seed, HOST_SEED_BYTES);
        return STATUS_DONE;
    case COMMAND_DECAPS:
        return run(scheme, DECAPS, DECAPS, false, out);
    case COMMAND_TEST_KNOWN_ANSWER:
        randombytes_init(seed);
        uses_known_answers = true;
        return run(scheme, KEYGEN, DECAPS, true, out);
    case COMMAND_TEST_KEYGEN:
        return run(scheme, KEYGEN, KEYGEN, false, out);
    case COMMAND_TEST_ENCAPS:
        return run(scheme, ENCAPS, ENCAPS, false, out);
    }

    if (!state->generator.is_seeded) {
        return STATUS_NOT_SEEDED;
    }
    real_source = &state->generator;
    if (request->code == COMMAND_ENCAPS) {
        return run(scheme, ENCAPS, ENCAPS, true, out);
    }
    const frame_status status = run(scheme, KEYGEN, KEYGEN, true, out);
    frame_add_field(out, coins, given_coin_bytes(request, KEYGEN));
    return status;
#endif
}

/* Not inlined, so that its frame is among those wiped. */
__attribute__((noinline)) static void serve(lasting_state *state) {
    frame_header request;
    frame_payload in = {0}, out = {0};
    frame_await(state->healthy);
    frame_status status = frame_receive_header(&request);
    if (status == STATUS_DONE) {
        status = expect(&request, &in);
    }
    if (status == STATUS_DONE) {
        status = frame_receive_payload(&in);
    }
    if (status == STATUS_DONE) {
        status = perform(state, &request, &out);
    } else if (status != STATUS_NOISE && status != STATUS_CUT_SHORT) {
        frame_resynchronise();
    }
    if (status != STATUS_DONE) {
        out.count = out.length = 0;
    }
    frame_send(&request, status, &out);
}

static void forget(void) {
    wipe_words(bss_start, bss_end - bss_start);
    const size_t unused = (uint8_t *)__builtin_frame_address(0) - stack_limit - WIPE_MARGIN_BYTES;
    wipe_stack((unused < WIPE_MOST_BYTES ? unused : WIPE_MOST_BYTES) / 32 * 32);
}

int main(void) {
    lasting_state state = {0};
    uses_known_answers = true;
    state.healthy = check_first_answers(&drawn);
    forget();
    /* Last: a host may answer this line at once, and wiping would let the UART overflow. */
    print_verdict(state.healthy);
    for (;;) {
        serve(&state);
        forget();
        frame_send_fill();
    }
}
