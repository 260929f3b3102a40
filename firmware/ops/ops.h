/* The operations that schemes are written in.
 *
 * A scheme defines, before including this file:
 *   RING_N, RING_Q   the ring Z_q[x]/(x^n - 1), with q a power of two
 *   OPS_POLYS        the most polynomials that one call makes
 *   OPS_COINS        the most random bytes that it takes at once
 *
 * Coefficients are signed 16-bit numbers. Results are centred: in [-q/2, q/2) for MOD_Q, and
 * "ternary" (-1, 0 or 1) for MOD_3. A result may replace an operand, except in poly_mul and
 * poly_invert. Phi is 1 + x + ... + x^(n-1). Byte buffers may have any alignment.
 *
 * Nothing here takes a time or touches an address that depends on data. Checks do not return
 * their verdict: it stays in the workspace until secret_output acts on it.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "engine_constants.h"

/* Wrappers must vanish: with cold caches, code size is time. */
#define OPERATION __attribute__((always_inline)) static inline

#define OPS_SECRETS 2
#define OPS_LONGEST_SECRET 64

/* All that one API call owns. It lives on the caller's stack. */
typedef struct workspace workspace;

/* Handles: an engine register at the level `full`, an array in the workspace otherwise. */
#ifdef OFFLOAD_FULL
typedef uint8_t poly;
typedef uint8_t secret;
#else
typedef int16_t *poly;
typedef uint8_t *secret;
#endif

typedef enum {
    MOD_Q = ENGINE_MODULUS_Q,
    MOD_3 = ENGINE_MODULUS_THREE,
    MOD_2 = ENGINE_MODULUS_TWO, /* poly_invert only */
} modulus;

/* Every API function starts with ops_begin and returns ops_end, which erases all secrets in the
 * engine and on the stack. It gives 0, or -1 if the engine refused a command. */
OPERATION void ops_begin(workspace *ws);
OPERATION int ops_end(workspace *ws);
OPERATION poly poly_new(workspace *ws);

/* One request for random bytes. They stay valid until the next request. */
OPERATION const uint8_t *coins_take(workspace *ws, size_t length);

/* Decoders and samplers set the first `count` coefficients and zero the rest. */
/* Little-endian fields of `width` bits, zero-extended; bits beyond `length` bytes read as 0. */
OPERATION void poly_unpack(poly d, const uint8_t *in, size_t length, unsigned width, size_t count);
/* Five base-3 digits to a byte. */
OPERATION void poly_unpack_trits(poly d, const uint8_t *in, size_t count);
/* Each byte modulo 3. */
OPERATION void poly_sample_mod3(poly d, const uint8_t *in, size_t count);
/* `plus` ones and `minus` minus ones, placed by sorting on 30-bit fields. */
OPERATION void poly_sample_fixed(workspace *ws, poly d, const uint8_t *in, size_t count,
                                 size_t plus, size_t minus);

/* Encoders write the fewest bytes that hold `count` coefficients; spare bits are 0. */
OPERATION void poly_pack(uint8_t *out, poly a, unsigned width, size_t count);
OPERATION void poly_pack_trits(uint8_t *out, poly a, size_t count);

/* d = a * b. For MOD_3, a and b are ternary. */
OPERATION void poly_mul(workspace *ws, poly d, poly a, poly b, modulus m);
/* d = 1 / a modulo Phi and MOD_2 or MOD_3, with d[n-1] = 0. */
OPERATION void poly_invert(workspace *ws, poly d, poly a, modulus m);
/* d = k * a, and d = k * a + b. For MOD_3 the unreduced result fits 16 bits. */
OPERATION void poly_scale(poly d, int16_t k, poly a, modulus m);
OPERATION void poly_scale_add(poly d, int16_t k, poly a, poly b, modulus m);
/* d = a modulo Phi. For MOD_3, |a[i]| < 2^14. */
OPERATION void poly_mod_phi(poly d, poly a, modulus m);
/* Replace a[n-1] = 0 by a value that makes a(1) = 0 modulo q. */
OPERATION void poly_balance(poly a);
/* d = (x - 1) * a modulo q. */
OPERATION void poly_mul_x_minus_1(poly d, poly a);
/* d = a / (x - 1) modulo 3 and Phi, for ternary a. */
OPERATION void poly_div_x_minus_1(poly d, poly a);
/* Negate a[0], a[2], ... if the sum of a[i] * a[i+1] is negative. a is ternary, a[n-1] = 0. */
OPERATION void poly_correlate_plus(poly a);

/* Each check that fails makes the call a rejection. */
OPERATION void require_coefficient(workspace *ws, poly a, size_t index, int16_t value);
OPERATION void require_bounded(workspace *ws, poly a, uint16_t bound);
/* Ternary a has exactly `plus` ones and `minus` minus ones. */
OPERATION void require_weights(workspace *ws, poly a, size_t plus, size_t minus);

/* One hash runs at a time. `function` is an ENGINE_HASH_ constant; lengths are below 2^16. */
OPERATION void hash_begin(workspace *ws, unsigned function);
OPERATION void hash_absorb(workspace *ws, const uint8_t *in, size_t length);
/* Absorb what poly_pack_trits would write. */
OPERATION void hash_absorb_trits(workspace *ws, poly a, size_t count);
OPERATION void hash_squeeze(workspace *ws, uint8_t *out, size_t length);
/* Squeeze an even number of bytes, from 4 to OPS_LONGEST_SECRET, that stay inside. */
OPERATION secret hash_squeeze_secret(workspace *ws, size_t length);

/* Write `accepted`, or `rejected` if any check has failed. */
OPERATION void secret_output(workspace *ws, uint8_t *out, secret accepted, secret rejected,
                             size_t length);

#define TRIT_BYTES(count) (((count) + 4) / 5)
#define FIELD_BYTES(count, width) (((count) * (width) + 7) / 8)

#ifdef OFFLOAD_FULL
#include "ops/in_engine.h"
#else
#include "ops/in_ram.h"
#endif
