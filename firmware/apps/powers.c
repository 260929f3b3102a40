#include "apps/powers.h"

#include "platforms/platform.h"

typedef void (*any_function)(void);

power_result power_prepare(modexp_modulus *prepared, const uint8_t *modulus, size_t length) {
    power_result result;
    result.status = platform_measure(prepared, modulus, (const void *)length,
                                     (any_function)modexp_prepare, &result.cycles);
    return result;
}

/* platform_measure passes three arguments, so this jump is counted too. */
static int call(uint8_t *out, const power_inputs *in, modexp_function *function) {
    return function(out, in->base, in->exponent, in->exponent_length, in->modulus);
}

power_result power_run(unsigned method, uint8_t *out, const power_inputs *inputs) {
    static modexp_function *const functions[METHODS] = {modexp_l2r_vartime, modexp_r2l_vartime,
                                                        modexp_sliding_vartime, modexp};
    power_result result;
    result.status =
        platform_measure(out, inputs, functions[method], (any_function)call, &result.cycles);
    return result;
}
