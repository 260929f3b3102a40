/* A board's firmware: the self-test, then the commands of docs/serial.md.
 *
 * All static variables are zeroed after each request, those of schemes and of the known-answer
 * generator included. What must last is in main's frame.
 */
#include <stdlib.h>

#include "apps/first_answers.h"
#include "apps/frames.h"
#include "apps/served.h"
#include "board_settings.h"
#include "ops/wipe.h"
#include "random/known_answer.h"
#include "random/seeded.h"

#define HOST_SEED_BYTES 32
/* The stack that a wipe leaves for its own frames, and the most that it sweeps. */
#define WIPE_MARGIN_BYTES 128
#define WIPE_MOST_BYTES (2 * BOARD_STACK_BYTES)

enum { COMMAND_IDENTIFY = 0x01, COMMAND_SEED };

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
        randombytes_known_answer(out, length);
    } else if (!real_source || !seeded_generate(real_source, out, length)) {
        abort();
    }
    return 0;
}

/* The scheme and the command that the request names, unless it is for the board itself. */
static const served_scheme *scheme;
static const served_command *command;

/* The length of the command's longest payload. */
static size_t request_room(void) {
    size_t room = 0;
    for (unsigned i = 0; i < MOST_BUFFERS; i++) {
        room += command->request >> i & 1 ? served_buffers[i].length : 0;
    }
    return room;
}

static frame_status expect_for_scheme(const frame_header *request, frame_payload *in) {
    scheme = &served_schemes[request->scheme];
    if (request->length > scheme->longest_request) {
        return STATUS_TOO_LONG;
    }
    for (command = scheme->commands; command->code && command->code != request->code; command++) {
    }
    if (!command->code) {
        return STATUS_UNKNOWN_COMMAND;
    }
    served_lay_out(scheme, command->used);
    if (command->varying != MOST_BUFFERS) {
        buffer *const field = &served_buffers[command->varying];
        const size_t shortfall = request_room() - request->length;
        if (shortfall <= field->length) {
            field->length -= shortfall;
        }
    }
    for (unsigned i = 0; i < MOST_BUFFERS; i++) {
        if (command->request >> i & 1) {
            frame_add_field(in, served_buffers[i].bytes, served_buffers[i].length);
        }
    }
    return STATUS_DONE;
}

/* Say where the request's payload goes, or why it is not wanted. */
static frame_status expect(const frame_header *request, frame_payload *in) {
    const bool has_scheme = request->scheme < SCHEME_COUNT;
    if (has_scheme && request->code != COMMAND_IDENTIFY && request->code != COMMAND_SEED) {
        return expect_for_scheme(request, in);
    }
    /* A request that is too long for the KEMs may suit a missing scheme of another kind. */
    if ((has_scheme || BOARD_HAS_ONLY_KEMS) && request->length > BOARD_LONGEST_REQUEST) {
        return STATUS_TOO_LONG;
    }
    if (request->code == COMMAND_SEED) {
        frame_add_field(in, seed, sizeof seed);
    }
    return has_scheme ? STATUS_DONE : STATUS_UNKNOWN_SCHEME;
}

static frame_status perform_for_scheme(seeded_generator *generator, frame_payload *out) {
    real_source = generator;
    if (scheme->seed_generator && command->source == COINS_OF_RECORD) {
        scheme->seed_generator(served_buffers[SEED_BUFFER].bytes);
        uses_known_answers = true;
    } else if (SERVED_DRAW_COINS && command->source == COINS_FRESH && !generator->is_seeded) {
        return STATUS_NOT_SEEDED;
    }
    const int count = served_run(scheme, command->operations, command->source);
    if (count < 0) {
        const served_refusal *refusal = scheme->refusals;
        while (refusal->status && refusal->status != count) {
            refusal++;
        }
        return refusal->reply;
    }
    frame_add_field(out, served_counts, count * sizeof served_counts[0]);
    for (unsigned i = 0; i < MOST_BUFFERS; i++) {
        if (command->reply >> i & 1) {
            frame_add_field(out, served_buffers[i].bytes, served_buffers[i].length);
        }
    }
    return STATUS_DONE;
}

/* Only a request that is done adds to `out`. */
static frame_status perform(lasting_state *state, const frame_header *request, frame_payload *out) {
    if (request->code == COMMAND_IDENTIFY) {
        frame_add_field(out, &state->healthy, 1);
        frame_add_field(out, BOARD_IDENTITY, sizeof BOARD_IDENTITY - 1);
        return STATUS_DONE;
    }
    if (!state->healthy) {
        return STATUS_SELF_TEST_FAILED;
    }
    if (request->code == COMMAND_SEED) {
        seeded_mix(&state->generator, seed, sizeof seed);
        return STATUS_DONE;
    }
    return perform_for_scheme(&state->generator, out);
}

/* This is not inlined, so that `forget` wipes its frame too. */
__attribute__((noinline)) static void serve(lasting_state *state) {
    frame_header request;
    frame_payload in = {0}, out = {0};
    frame_await(state->healthy);
    frame_status status = frame_receive_header(&request);
    if (status == STATUS_DONE) {
        status = expect(&request, &in);
    }
    if (status == STATUS_DONE) {
        status = in.length == request.length ? frame_receive_payload(&in) : STATUS_WRONG_LENGTH;
    }
    if (status == STATUS_DONE) {
        status = perform(state, &request, &out);
    } else if (status != STATUS_NOISE && status != STATUS_CUT_SHORT) {
        frame_resynchronise();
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
    /* This follows the wipe: a host may answer at once, and the UART would overflow meanwhile. */
    print_verdict(state.healthy);
    for (;;) {
        serve(&state);
        forget();
        frame_send_fill();
    }
}
