/* Measured calls of modexp.h, as every benchmark and board makes them. */
#pragma once

#include "schemes/modexp.h"

enum { METHOD_L2R, METHOD_R2L, METHOD_SLIDING, METHOD_FIXED, METHODS };

typedef struct {
    const uint8_t *base, *exponent;
    size_t exponent_length;
    const modexp_modulus *modulus;
} power_inputs;

typedef struct {
    int32_t status;
    uint32_t cycles;
} power_result;

power_result power_prepare(modexp_modulus *prepared, const uint8_t *modulus, size_t length);
power_result power_run(unsigned method, uint8_t *out, const power_inputs *inputs);
