/* The API of modexp.h: its checks, and the way into and out of Montgomery's form. */
#include "schemes/modexp.h"

#include <stdbool.h>

#include "call/guard.h"
#include "methods.h"
#include "ops/wipe.h"

/* The frames of this file's functions, with the registers that they save. */
#define FRAME_BYTES 256
/* find_constants squares this often, because every size in bits is a multiple of 2^8. */
#define SQUARINGS 8

static bool is_supported(size_t length) {
    return length != 0 && length <= MODEXP_MOST_BYTES && length % MODEXP_BYTE_STEP == 0;
}

static void read_words(uint32_t *words, const uint8_t *bytes, size_t count) {
    for (uint32_t *word = words + count; word != words; bytes += 4) {
        /* Without opaque, GCC would see a byte swap and call a library function. */
        *--word = opaque((uint32_t)bytes[0] << 24 | bytes[1] << 16) | bytes[2] << 8 | bytes[3];
    }
}

static void write_words(uint8_t *bytes, const uint32_t *words, size_t count) {
    for (const uint32_t *word = words + count; word != words; bytes += 4) {
        const uint32_t value = *--word;
        bytes[0] = value >> 24, bytes[1] = value >> 16, bytes[2] = value >> 8, bytes[3] = value;
    }
}

INLINE long_modulus view_of(const modexp_modulus *m) {
    return (long_modulus){m->value, m->words, m->inverse};
}

/* Erase the stack of a function that has just returned, and whose table had so many entries. */
INLINE void wipe_callee_stack(size_t words, unsigned entries) {
    const size_t bytes = 4 * numbers_space(words, entries) + FRAME_BYTES + NUMBERS_STACK_BYTES;
    call_reaches(bytes + WIPE_STACK_FRAME_BYTES);
    wipe_stack(bytes);
    wipe_stack_top();
}

/* -1/odd modulo 2^32, by Newton's iteration. An odd number is its own inverse modulo 8. */
static uint32_t negated_inverse(uint32_t odd) {
    uint32_t inverse = odd;
    for (unsigned bits = 3; bits < 32; bits *= 2) {
        inverse *= 2 - odd * inverse;
    }
    return -inverse;
}

/* x = 2^exponent modulo m, by repeated doubling of the highest power of two in m. */
static void power_of_two(uint32_t *x, size_t exponent, const long_modulus *m) {
    size_t place = 32 * m->words - 1;
    while (!(m->value[place / 32] >> place % 32 & 1)) {
        place--;
    }
    for (size_t i = 0; i < m->words; i++) {
        x[i] = (uint32_t)(i == place / 32) << place % 32;
    }
    long_reduce_once(x, 0, m);
    for (; place < exponent; place++) {
        uint32_t top = 0;
        for (size_t i = 0; i < m->words; i++) {
            const uint32_t word = x[i];
            x[i] = word << 1 | top;
            top = word >> 31;
        }
        long_reduce_once(x, top, m);
    }
}

/* Finds R^2 modulo m. That is Montgomery's form of R, so it follows by squaring from the form of a
 * small power of two. */
NOINLINE int find_constants(modexp_modulus *m, const uint8_t *modulus) {
    read_words(m->value, modulus, m->words);
    m->inverse = negated_inverse(m->value[0]);
    uint32_t space[numbers_space(m->words, 0)];
    const numbers ws = {view_of(m), space};
    const size_t bits = 32 * m->words;
    power_of_two(space, bits + (bits >> SQUARINGS), &ws.m);

    numbers_begin(&ws);
    number_load(&ws, POWER, space);
    for (unsigned i = 0; i < SQUARINGS; i++) {
        number_square(&ws, POWER, POWER);
    }
    number_store(&ws, m->radix_squared, POWER);
    return numbers_end();
}

NOINLINE int prepare(modexp_modulus *prepared, const uint8_t *modulus, size_t length) {
    prepared->words = 0;
    if (!is_supported(length)) {
        return MODEXP_UNSUPPORTED_SIZE;
    }
    if (modulus[length - 1] % 2 == 0) {
        return MODEXP_EVEN_MODULUS;
    }
    prepared->words = length / 4;
    const int status = find_constants(prepared, modulus);
    wipe_callee_stack(prepared->words, 0);
    if (status != MODEXP_DONE) {
        prepared->words = 0;
    }
    return status;
}

int modexp_prepare(modexp_modulus *prepared, const uint8_t *modulus, size_t length) {
    const call_shape shape = {CALL_BODY(prepare), {sizeof *prepared, length}, .outputs = 1};
    return call_guarded(prepared, modulus, (const void *)length, NULL, 0, &shape);
}

NOINLINE int exponentiate(uint8_t *out, const uint8_t *base, const exponent_view *e,
                          const modexp_modulus *m, method *by, unsigned entries) {
    uint32_t space[numbers_space(m->words, entries)];
    const numbers ws = {view_of(m), space};
    read_words(space, base, m->words);
    if (!long_is_below(space, m->value, m->words)) {
        return MODEXP_BASE_OUT_OF_RANGE;
    }

    numbers_begin(&ws);
    number_load(&ws, BASE, space);
    number_load(&ws, SPARE, m->radix_squared);
    number_multiply(&ws, BASE, BASE, SPARE);
    number_set_one(&ws, POWER);
    number_multiply(&ws, POWER, POWER, SPARE);

    const number result = by(&ws, *e);

    number_set_one(&ws, SPARE);
    number_multiply(&ws, POWER, result, SPARE);
    number_store(&ws, space, POWER);
    const int status = numbers_end();
    if (status == MODEXP_DONE) {
        write_words(out, space, m->words);
    }
    return status;
}

typedef struct {
    exponent_view exponent;
    method *by;
    unsigned entries;
} raising;

NOINLINE int exponentiate_and_wipe(uint8_t *out, const uint8_t *base, const raising *how,
                                   const modexp_modulus *m) {
    const size_t words = m->words;
    const int status = exponentiate(out, base, &how->exponent, m, how->by, how->entries);
    wipe_callee_stack(words, how->entries);
    return status;
}

/* `out` is written last, so it may overlap any input, and stays as it was after a failure. */
static int guarded(uint8_t *out, const uint8_t *base, const raising *how, const modexp_modulus *m) {
    return call_run(out, base, how, m, 0, CALL_BODY(exponentiate_and_wipe), 0, 0);
}

static int check_lengths(size_t exponent_length, const modexp_modulus *m) {
    const size_t length = 4 * (size_t)m->words;
    return !is_supported(length)      ? MODEXP_UNSUPPORTED_SIZE
           : exponent_length > length ? MODEXP_EXPONENT_OUT_OF_RANGE
                                      : MODEXP_DONE;
}

int modexp(uint8_t *out, const uint8_t *base, const uint8_t *exponent, size_t exponent_length,
           const modexp_modulus *m) {
    int status = check_lengths(exponent_length, m);
    if (status == MODEXP_DONE) {
        /* A short exponent does not repay a large table. */
        const size_t bits = 8 * exponent_length;
        const unsigned best = bits > 512 ? 5 : bits > 32 ? 4 : 2;
        const unsigned width = best < NUMBERS_SECRET_WIDTH ? best : NUMBERS_SECRET_WIDTH;
        const exponent_view e = {exponent + exponent_length, bits, width};
        status = guarded(out, base, &(raising){e, fixed_window, 1u << width}, m);
    }
    return status;
}

static int raise_to_public(uint8_t *out, const uint8_t *base, const uint8_t *exponent,
                           size_t exponent_length, const modexp_modulus *m, method *by,
                           bool has_table) {
    int status = check_lengths(exponent_length, m);
    if (status == MODEXP_DONE) {
        exponent_view e = {exponent + exponent_length, 8 * exponent_length, 0};
        while (e.bits > 0 && !bit_at(e, e.bits - 1)) {
            e.bits--;
        }
        e.width = e.bits > 256 ? 6 : e.bits > 32 ? 4 : 1;
        const unsigned entries = has_table ? 1u << (e.width - 1) : 0;
        status = guarded(out, base, &(raising){e, by, entries}, m);
    }
    return status;
}

int modexp_l2r_vartime(uint8_t *out, const uint8_t *base, const uint8_t *exponent,
                       size_t exponent_length, const modexp_modulus *m) {
    return raise_to_public(out, base, exponent, exponent_length, m, left_to_right, false);
}

int modexp_r2l_vartime(uint8_t *out, const uint8_t *base, const uint8_t *exponent,
                       size_t exponent_length, const modexp_modulus *m) {
    return raise_to_public(out, base, exponent, exponent_length, m, right_to_left, false);
}

int modexp_sliding_vartime(uint8_t *out, const uint8_t *base, const uint8_t *exponent,
                           size_t exponent_length, const modexp_modulus *m) {
    return raise_to_public(out, base, exponent, exponent_length, m, sliding_window, true);
}
