/* The example's check of each size of exponentiation. Part of main.c. */
#include "schemes/modexp.h"

#include "modexp_answers.h"

static void check_modexp(void) {
    static modexp_modulus modulus;
    static uint8_t power[MODEXP_MOST_BYTES];
    for (size_t i = 0; i < sizeof modexp_answers / sizeof modexp_answers[0]; i++) {
        const modexp_answer *known = &modexp_answers[i];
        const int is_right =
            !modexp_prepare(&modulus, known->modulus, known->length) &&
            !modexp(power, known->base, known->exponent, known->exponent_length, &modulus) &&
            !memcmp(power, known->power, known->length);
        printf("%s: %s\n", known->name, is_right ? "correct" : "WRONG ANSWER");
    }
}
