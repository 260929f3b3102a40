/* Modular exponentiation: the raw RSA operation, with no padding and no blinding.
 *
 * Numbers are unsigned and big-endian, as in PKCS #1, and buffers may have any alignment. The
 * modulus, the base and the result have one length, which leading zeros may fill. That length is
 * chosen at run time, whichever rsa- schemes the build names.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "call/call.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A modulus has a multiple of the first, up to the second: 256 to 4,096 bits. */
#define MODEXP_BYTE_STEP 32
#define MODEXP_MOST_BYTES 512

/* What the functions return, beside those of call.h. Input that is refused leaves the output as it
 * was. */
enum {
    MODEXP_DONE = 0,
    MODEXP_ENGINE_ERROR = -1, /* the engine refused a command */
    MODEXP_UNSUPPORTED_SIZE = -16,
    MODEXP_EVEN_MODULUS = -17,
    MODEXP_BASE_OUT_OF_RANGE = -18,     /* it is not below the modulus */
    MODEXP_EXPONENT_OUT_OF_RANGE = -19, /* it has more bytes than the modulus */
};

/* A modulus with its constants. The members are private. Erase it if the modulus is a secret. */
typedef struct {
    uint32_t words, inverse;
    uint32_t value[MODEXP_MOST_BYTES / 4], radix_squared[MODEXP_MOST_BYTES / 4];
} modexp_modulus;

/* Its time shows how many bits the modulus has, and nothing else of it. After a refusal, the
 * functions below refuse `prepared` as an unsupported size. */
int modexp_prepare(modexp_modulus *prepared, const uint8_t *modulus, size_t length);

/* out = base^exponent modulo m, where 0^0 is 1 and `out` may be an input. Fixed windows: time and
 * addresses depend on the lengths in bytes alone. */
int modexp(uint8_t *out, const uint8_t *base, const uint8_t *exponent, size_t exponent_length,
           const modexp_modulus *m);

/* The same by left-to-right, right-to-left and sliding-window exponentiation. Their time and
 * addresses give the exponent away, so it must be public. */
int modexp_l2r_vartime(uint8_t *out, const uint8_t *base, const uint8_t *exponent,
                       size_t exponent_length, const modexp_modulus *m);
int modexp_r2l_vartime(uint8_t *out, const uint8_t *base, const uint8_t *exponent,
                       size_t exponent_length, const modexp_modulus *m);
int modexp_sliding_vartime(uint8_t *out, const uint8_t *base, const uint8_t *exponent,
                           size_t exponent_length, const modexp_modulus *m);

/* The type of all four. */
typedef int modexp_function(uint8_t *out, const uint8_t *base, const uint8_t *exponent,
                            size_t exponent_length, const modexp_modulus *m);

#ifdef __cplusplus
}
#endif
