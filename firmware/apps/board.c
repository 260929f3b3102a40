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

#define HOST_SEED_BYTES 32
#define LONGEST_REQUEST (KEM_SCHEME_COUNT ? KEM_MAX_SK_BYTES + KEM_MAX_CT_BYTES : HOST_SEED_BYTES)
/* The stack that a wipe leaves for its own frames, and the most that it sweeps. */
#define WIPE_MARGIN_BYTES 128
#define WIPE_MOST_BYTES (2 * BOARD_STACK_BYTES)

typedef struct {
    seeded_generator generator;
    bool healthy;
} lasting_state;

extern uint8_t bss_start[], bss_end[], stack_limit[];

static uint8_t seed[HOST_SEED_BYTES];

/* Where randombytes reads, until the request ends. */
static seeded_generator *real_source;
static bool uses_known_answers;

int randombytes(uint8_t *out, size_t length) {
    if (uses_known_answers) {
        drbg_generate(randombytes_generator(), out, length);
    } else if (!real_source || !seeded_generate(real_source, out, length)) {
        abort();
    }
    return 0;
}

void board_use_known_answers(const uint8_t *known_seed) {
    randombytes_init(known_seed);
    uses_known_answers = true;
}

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
    KINDS(EXPECT)
    /* What is too long for the KEMs may suit a missing scheme of another kind. */
    const bool has_limit = SCHEME_COUNT == KEM_SCHEME_COUNT || request->scheme < SCHEME_COUNT;
    if (has_limit && request->length > LONGEST_REQUEST) {
        return STATUS_TOO_LONG;
    }
    if (request->scheme >= SCHEME_COUNT) {
        return STATUS_UNKNOWN_SCHEME;
    }
    if (request->code == COMMAND_SEED) {
        frame_add_field(in, seed, sizeof seed);
    }
    return in->length == request->length ? STATUS_DONE : STATUS_WRONG_LENGTH;
}

static frame_status perform(lasting_state *state, const frame_header *request, frame_payload *out) {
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
    KINDS(PERFORM)
    seeded_mix(&state->generator, seed, sizeof seed); /* the one command that is left */
    return STATUS_DONE;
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
    state.healthy = check_first_answers();
    forget();
    /* Last: a host may answer this line at once, and wiping would let the UART overflow. */
    print_verdict(state.healthy);
    for (;;) {
        serve(&state);
        forget();
        frame_send_fill();
    }
}
