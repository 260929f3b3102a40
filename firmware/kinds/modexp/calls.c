/* The measured calls of schemes/modexp.h. */
#include "apps/operation.h"
#include "platforms/platform.h"
#include "schemes/modexp.h"

enum { NO_SUCH_METHOD = -32, REQUEST_TOO_SHORT = -33 };

typedef struct {
    const uint8_t *base, *exponent;
    size_t exponent_length;
    const modexp_modulus *modulus;
} arguments;

static modexp_modulus prepared;

static operation_result prepare(buffer modulus) {
    operation_result result = {0};
    result.status = platform_measure(&prepared, modulus.bytes, (const void *)modulus.length,
                                     (any_function)modexp_prepare, &result.cycles);
    return result;
}

/* platform_measure passes three arguments, so the count includes this jump. */
static int unpack_and_call(uint8_t *out, const arguments *a, modexp_function *function) {
    return function(out, a->base, a->exponent, a->exponent_length, a->modulus);
}

static operation_result exponentiate(any_function method, buffer *out, buffer base,
                                     buffer exponent) {
    const arguments a = {base.bytes, exponent.bytes, exponent.length, &prepared};
    operation_result result = {0};
    result.status =
        platform_measure(out->bytes, &a, method, (any_function)unpack_and_call, &result.cycles);
    out->length = result.status == MODEXP_DONE ? base.length : 0;
    return result;
}

operation_result run_prepare(const operation *op, buffer *buffers, coin_source source) {
    (void)op, (void)source;
    return prepare(buffers[MODEXP_MODULUS]);
}

operation_result run_method(const operation *op, buffer *buffers, coin_source source) {
    (void)source;
    return exponentiate(op->function, &buffers[op->arguments[0]], buffers[MODEXP_BASE],
                        buffers[MODEXP_EXPONENT]);
}

/* The command of docs/serial.md: the method and the length in 16 bits each, then the modulus, the
 * base and the exponent. Its reply's second count is that of modexp_prepare. */
operation_result run_request(const operation *op, buffer *buffers, coin_source source) {
    static modexp_function *const methods[] = {modexp_l2r_vartime, modexp_r2l_vartime,
                                               modexp_sliding_vartime, modexp};
    (void)op, (void)source;
    uint8_t *const head = buffers[MODEXP_REQUEST].bytes, *const numbers = head + 4;
    const size_t method = head[0] | head[1] << 8, length = head[2] | head[3] << 8;
    const size_t received = buffers[MODEXP_REQUEST].length;
    if (received >= 4 && method >= sizeof methods / sizeof *methods) {
        return (operation_result){.status = NO_SUCH_METHOD};
    }
    if (received < 4 + 2 * length) {
        return (operation_result){.status = REQUEST_TOO_SHORT};
    }
    const operation_result preparation = prepare((buffer){numbers, length});
    if (preparation.status != MODEXP_DONE) {
        return preparation;
    }
    const buffer base = {numbers + length, length};
    const buffer exponent = {numbers + 2 * length, received - 4 - 2 * length};
    operation_result result =
        exponentiate((any_function)methods[method], &buffers[MODEXP_RESULT], base, exponent);
    result.random_cycles = preparation.cycles;
    return result;
}
