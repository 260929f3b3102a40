/* Exponentiation on a board: its self-test, and its command of docs/serial.md. */
#include <stdio.h>
#include <string.h>

#include "apps/kinds.h"
#include "apps/powers.h"
#include "modexp_answers.h"

#define COMMAND_MODEXP 0x20

enum {
    STATUS_UNSUPPORTED_SIZE = 0x90,
    STATUS_EVEN_MODULUS,
    STATUS_BASE_OUT_OF_RANGE,
    STATUS_EXPONENT_OUT_OF_RANGE,
};

static struct {
    uint16_t method, length;
} order;
static uint8_t operands[3 * MODEXP_MOST_BYTES]; /* the modulus, the base and the exponent */
static uint8_t power[MODEXP_MOST_BYTES];
static modexp_modulus modulus;
static uint32_t counts[2];

static bool test(const modexp_answer *answer) {
    const power_inputs inputs = {answer->base, answer->exponent, answer->exponent_length, &modulus};
    unsigned long cycles[METHODS];
    bool good = modexp_prepare(&modulus, answer->modulus, answer->length) == MODEXP_DONE;
    for (unsigned method = 0; method < METHODS; method++) {
        memset(power, 0, sizeof power);
        const power_result result = power_run(method, power, &inputs);
        cycles[method] = result.cycles;
        good &= result.status == MODEXP_DONE && memcmp(power, answer->power, answer->length) == 0;
    }
    if (!good) {
        printf("%s: WRONG ANSWER\n", answer->name);
        return false;
    }
    printf("%s: correct; cycles with an exponent of %lu bits: l2r %lu, r2l %lu, sliding %lu, "
           "fixed %lu\n",
           answer->name, 8 * (unsigned long)answer->exponent_length, cycles[METHOD_L2R],
           cycles[METHOD_R2L], cycles[METHOD_SLIDING], cycles[METHOD_FIXED]);
    return true;
}

bool modexp_check_first_answers(void) {
    bool good = true;
    for (size_t i = 0; i < sizeof modexp_answers / sizeof modexp_answers[0]; i++) {
        good &= test(&modexp_answers[i]);
    }
    return good;
}

frame_status modexp_expect(const frame_header *request, unsigned scheme, frame_payload *in) {
    (void)scheme;
    if (request->length > sizeof order + sizeof operands) {
        return STATUS_TOO_LONG;
    }
    if (request->code != COMMAND_MODEXP) {
        return STATUS_UNKNOWN_COMMAND;
    }
    if (request->length < sizeof order) {
        return STATUS_WRONG_LENGTH;
    }
    frame_add_field(in, &order, sizeof order);
    frame_add_field(in, operands, request->length - sizeof order);
    return STATUS_DONE;
}

frame_status modexp_perform(const frame_header *request, unsigned scheme,
                            const seeded_generator *generator, frame_payload *out) {
    (void)scheme, (void)generator;
    const size_t length = order.length, received = request->length - sizeof order;
    if (order.method >= METHODS) {
        return STATUS_UNKNOWN_COMMAND;
    }
    if (received < 2 * length) {
        return STATUS_WRONG_LENGTH;
    }
    const power_inputs inputs = {operands + length, operands + 2 * length, received - 2 * length,
                                 &modulus};
    power_result result = power_prepare(&modulus, operands, length);
    counts[1] = result.cycles;
    if (result.status == MODEXP_DONE) {
        result = power_run(order.method, power, &inputs);
        counts[0] = result.cycles;
    }
    switch (result.status) {
    case MODEXP_DONE:
        frame_add_field(out, counts, sizeof counts);
        frame_add_field(out, power, length);
        return STATUS_DONE;
    case MODEXP_UNSUPPORTED_SIZE:
        return (frame_status)STATUS_UNSUPPORTED_SIZE;
    case MODEXP_EVEN_MODULUS:
        return (frame_status)STATUS_EVEN_MODULUS;
    case MODEXP_BASE_OUT_OF_RANGE:
        return (frame_status)STATUS_BASE_OUT_OF_RANGE;
    case MODEXP_EXPONENT_OUT_OF_RANGE:
        return (frame_status)STATUS_EXPONENT_OUT_OF_RANGE;
    default:
        return STATUS_FAILED;
    }
}
