/* The ring x^256 + 1 modulo a prime q of 23 bits, with the samplers and roundings of lattice
 * signatures. Part of ops.h, under RING_LONG_PRIME.
 *
 * The scheme's generated "ring.h" describes the ring and its transform. The scheme also defines
 *   OPS_LONG_POLYS        the most polynomials that one call makes, without the shared ones
 *   OPS_LONG_SPECTRA      the most spectra
 *   OPS_SHARED_POLYS      the most polynomials that share their rooms with spectra
 *   OPS_FACTORS           the most factors, which it makes all at once
 *   OPS_CHALLENGE_WEIGHT  how many coefficients of a challenge are not 0
 * A call may make one spectrum more for each polynomial and factor that it does without.
 *
 * Coefficients are residues, and how far they are reduced depends on the level. The norm of a
 * polynomial is the largest magnitude of a coefficient, taken in (-q/2, q/2). Widths, offsets,
 * bounds and steps are constants. A `room` is a handle that the operation may overwrite.
 */
#pragma once

#define LONG_BITS 23

/* A `long_poly` is a polynomial, and a `long_spectrum` is one in the transform domain. A
 * `challenge` has few coefficients that are not 0, each 1 or -1. A `factor` is a polynomial with
 * small coefficients that is only ever multiplied by a challenge. The engine keeps those two as
 * spectra, and software multiplies them by adding up rotations. */
#ifdef OFFLOAD_FULL
typedef uint8_t long_poly;
#else
typedef int32_t __attribute__((may_alias)) * long_poly;
#endif

#if defined(OFFLOAD_FULL) || defined(ENGINE_MULTIPLIES)
typedef uint8_t long_spectrum;
typedef uint8_t challenge;
typedef uint8_t factor;
#else
typedef long_poly long_spectrum;
typedef struct soft_challenge *challenge;
typedef uintptr_t *factor;
#endif

/* Each of these gives the first of `count` new handles, and its `_at` gives the others. */
OPERATION long_poly long_polys_new(workspace *ws, size_t count);
OPERATION long_poly long_poly_at(long_poly first, size_t index);
OPERATION long_spectrum long_spectra_new(workspace *ws, size_t count);
OPERATION long_spectrum long_spectrum_at(long_spectrum first, size_t index);
OPERATION factor factors_new(workspace *ws, size_t count);
OPERATION factor factor_at(factor first, size_t index);
/* Handles that may share their rooms with these spectra, so that writing one ends the other. */
OPERATION long_poly long_polys_sharing(workspace *ws, long_spectrum first, size_t count);
OPERATION challenge challenge_sharing(long_spectrum room);
OPERATION factor factor_sharing(long_spectrum room);
/* A room for the operations of the other topics. */
OPERATION poly poly_sharing(long_poly room) { return (poly)room; }

/* Set up q and the transform, once in a call and before any operation below. */
OPERATION void long_ring_begin(workspace *ws);

/* Transforms and products. */

/* d may share its room with a. Otherwise a stays as it is. The norm of a is at most 2^20. */
OPERATION void long_ntt(workspace *ws, long_spectrum d, long_poly a);
/* The inverse transform of a sum of products a, which is then unspecified. d may share its room. */
OPERATION void long_ntt_inverse(workspace *ws, long_poly d, long_spectrum a);
/* The same, added to d, whose norm is small. */
OPERATION void long_ntt_inverse_add(workspace *ws, long_poly d, long_spectrum a);

/* A sampled spectrum in RAM, for a scheme that needs it again. Where sampling it again is as fast
 * as fetching it, SAMPLES_ARE_KEPT is 0 and nothing is stored. */
#ifdef OFFLOAD_FULL
#define SAMPLES_ARE_KEPT 0
#else
#define SAMPLES_ARE_KEPT 1
#endif
typedef struct {
    int32_t entries[SAMPLES_ARE_KEPT ? RING_N + 4 : 0]; /* the sampler may overrun */
} kept_sample;

/* d = a * b, plus d if `accumulate`, for up to 8 terms. The entries of a are the low 23 bits of the
 * running hash's 24-bit fields, where those are below q. The time depends on them, so the hash must
 * be of public data. `kept`, unless it is NULL, receives a. */
OPERATION void hash_sample_multiply(workspace *ws, long_spectrum d, long_spectrum b,
                                    bool accumulate, kept_sample *kept, long_spectrum room);
/* The same with an a that was kept. Only if SAMPLES_ARE_KEPT. */
OPERATION void kept_sample_multiply(workspace *ws, long_spectrum d, long_spectrum b,
                                    bool accumulate, const kept_sample *kept, long_spectrum room);

/* Samplers. Each reads the running hash from its first byte of output, and ends it. */

/* Coefficients in [-eta, eta] from 4-bit fields b. For eta = 2, b < 15 gives 2 - b mod 5. For
 * eta = 4, b < 9 gives 4 - b. The time shows which fields were skipped, and nothing else. */
OPERATION void hash_sample_short(workspace *ws, long_poly d, unsigned eta);
/* As long_unpack, on the hash's output. */
OPERATION void hash_unpack_long(workspace *ws, long_poly d, unsigned width, uint32_t offset);
/* SampleInBall of FIPS 204. Times and addresses may depend on the challenge from here on. */
OPERATION void hash_sample_challenge(workspace *ws, challenge c);

/* Encodings, in little-endian fields of `width` bits. A coefficient is `offset`, a power of two,
 * less its field. */

OPERATION void long_unpack(workspace *ws, long_poly d, const uint8_t *in, unsigned width,
                           uint32_t offset);
/* Each field must fit: a was sampled, or has passed require_norm_below. */
OPERATION void long_pack(workspace *ws, uint8_t *out, long_poly a, unsigned width, uint32_t offset);
/* Write t mod q as 2^bits high + low, with low in (-2^(bits - 1), 2^(bits - 1)]. The fields at
 * `high` are the high parts, and those at `low` are 2^(bits - 1) less the low parts. t is a result
 * of long_ntt_inverse_add, and is unspecified afterwards. */
OPERATION void long_pack_split(workspace *ws, uint8_t *high, uint8_t *low, long_poly t,
                               unsigned bits, long_poly room);
/* Absorb the high parts of long_pack_split. The engine reads them from `room`, and software from
 * `high`. */
OPERATION void hash_absorb_split(workspace *ws, const uint8_t *high, unsigned bits, long_poly room);

/* Products with a challenge. */

/* As long_unpack. The bytes must stay unchanged for as long as the factor is used. */
OPERATION void factor_unpack(workspace *ws, factor d, const uint8_t *in, unsigned width,
                             uint32_t offset);
/* d = c * f, d += c * f and d -= c * f. `width` and `offset` are those that f was unpacked with,
 * and its norm is at most `offset`. For the last two, that is at most 4. `room` may be the one that
 * f shares, and d may not. */
OPERATION void challenge_multiply(workspace *ws, long_poly d, challenge c, factor f, unsigned width,
                                  uint32_t offset, long_spectrum room);
OPERATION void challenge_multiply_add(workspace *ws, long_poly d, challenge c, factor f,
                                      unsigned width, uint32_t offset, long_spectrum room);
OPERATION void challenge_multiply_subtract(workspace *ws, long_poly d, challenge c, factor f,
                                           unsigned width, uint32_t offset, long_spectrum room);
/* d = the inverse transform of a, less 2^bits c t, where t is the high parts that long_pack_split
 * wrote at `high`. a is a sum of products, and is unspecified afterwards. d may share its room. */
OPERATION void long_ntt_inverse_less_high(workspace *ws, long_poly d, long_spectrum a, challenge c,
                                          const uint8_t *high, unsigned bits, long_spectrum room);

/* Roundings, by Decompose of FIPS 204: r = 2 gamma high + low, where q - 1 counts as 0. 2 gamma is
 * (q - 1) / 16 or (q - 1) / 44, and high parts are fields of 4 or 6 bits. */

#define HIGH_BITS(gamma) ((RING_Q - 1) / (2 * (gamma)) > 16 ? 6 : 4)
/* A hint has a bit for each coefficient. As bytes, it is fields of one bit. */
typedef struct {
    uint32_t words[RING_N / 32];
} hint_bits;

/* The running hash absorbs the high parts of r. */
OPERATION void hash_absorb_high(workspace *ws, long_poly r, uint32_t gamma, long_poly room);
/* The same after UseHint of FIPS 204, in two calls with the same arguments. Only the second uses
 * the hash. r is unspecified afterwards. r and the hint are public, and the hint is an input of a
 * transfer. */
OPERATION void long_start_hinted(workspace *ws, long_poly r, const hint_bits *hint, uint32_t gamma,
                                 long_poly room);
OPERATION void hash_absorb_hinted(workspace *ws, long_poly r, const hint_bits *hint, uint32_t gamma,
                                  long_poly room);
/* r becomes the hint that marks where r + e and r differ in their high parts. r has passed
 * require_low_below, and the hint matters only if the norm of e is below gamma. e is unspecified
 * afterwards. */
OPERATION void long_make_hint(workspace *ws, long_poly r, long_poly e, uint32_t gamma);
/* Write a hint that long_make_hint has made. `out` is the output of a transfer. */
OPERATION void hint_write(workspace *ws, hint_bits *out, long_poly hint);

/* A check of verdict.h: no field at `in` exceeds 2 eta, which is 2^(width - 1). */
OPERATION void require_short_fields(workspace *ws, const uint8_t *in, unsigned width, unsigned eta,
                                    long_poly room);

/* Checks whose verdict can start afresh. Below `full`, they share one verdict with the checks of
 * verdict.h. So a scheme must learn the verdict of one kind before it checks the other, unless it
 * requires both to pass. */

/* The norm of a is below `bound`. a was unpacked or is a product with a challenge, or is the sum of
 * two such. */
OPERATION void require_norm_below(workspace *ws, long_poly a, uint32_t bound);
/* The low parts of r have a norm below `bound`, which is less than gamma by under 2^15. */
OPERATION void require_low_below(workspace *ws, long_poly r, uint32_t gamma, uint32_t bound);

/* Make public whether all checks have passed since this was last asked, and start afresh. */
OPERATION bool checks_passed(workspace *ws);
/* The same after long_make_hint. The `count` hints from `first` on must also have at most `most`
 * ones together. They must be all the hints that were made since the last verdict. */
OPERATION bool checks_and_hints_passed(workspace *ws, long_poly first, size_t count, unsigned most);
/* Make public that a check has failed, if that costs no wait. It lets a scheme skip work before
 * checks_passed. It is declassified, and at the level `full` it is always false. */
OPERATION bool check_has_failed(workspace *ws);

#ifdef OFFLOAD_FULL
#include "ops/long_prime/in_engine.h"
#else
#include "ops/long_prime/in_ram.h"
#endif
