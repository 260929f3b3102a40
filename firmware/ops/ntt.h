/* What only the ring x^n + 1 has, modulo a prime q with a number-theoretic transform. Part of ops.h.
 *
 * The scheme's generated "ring.h" describes the ring and its transform. A `spectrum` is a
 * polynomial in the transform domain. Wherever the engine multiplies, spectra stay in its registers,
 * so each crosses once however many products it is in.
 *
 * Coefficients here are residues, and how far they are reduced is the back end's affair. A
 * polynomial may be the sum of three results at most.
 */
#pragma once

#define RESIDUE_BITS (RING_Q < 1 << 12 ? 12 : RING_Q < 1 << 13 ? 13 : 14)
#define SPECTRUM_BYTES FIELD_BYTES(RING_N, RESIDUE_BITS)
#define MESSAGE_BYTES 32

/* The first of `count` new spectra, and the others. They count against OPS_SPECTRA. */
OPERATION spectrum spectra_new(workspace *ws, size_t count);
OPERATION spectrum spectrum_at(spectrum first, size_t index);

/* Kyber's transforms leave entries in bit-reversed order. Under RING_NATURAL_ORDER entries are in
 * natural order, and the forward transform alone takes its coefficients as bit-reversed. The
 * inverse takes the result of a product, and leaves it unspecified. */
OPERATION void ntt_forward(workspace *ws, spectrum d, poly a);
OPERATION void ntt_inverse(workspace *ws, poly d, spectrum a);
/* d = a * b, plus d if `accumulate`. d differs from a and b, and b is not a sampled spectrum. */
OPERATION void spectrum_mul(spectrum d, spectrum a, spectrum b, bool accumulate);

OPERATION void poly_add(poly d, poly a, poly b);
/* d = a - b, where b is straight from poly_decompress or ntt_inverse. */
OPERATION void poly_subtract(poly d, poly a, poly b);

/* The samplers fill `count` coefficients from `first` on, both multiples of 64. A polynomial's parts
 * come in order, with only the start of a new hash between them, and each ends its hash. */
/* The ones among eta bits less the ones among the next eta. */
OPERATION void hash_sample_noise(workspace *ws, poly d, size_t first, size_t count, unsigned eta);
/* The candidates below `bound`, a multiple of q. They are 12-bit fields, or the low `width` bits of
 * 16-bit words. The time depends on them, so the hash must be of public data. */
OPERATION void hash_sample_spectrum(workspace *ws, spectrum d, size_t first, size_t count,
                                    unsigned width, uint32_t bound);
/* Absorb a public number as one or two little-endian bytes. */
OPERATION void hash_absorb_number(workspace *ws, uint32_t number, size_t length);

/* SPECTRUM_BYTES of fields. One of q or more counts as its residue. */
OPERATION void spectrum_unpack(workspace *ws, spectrum d, const uint8_t *in);
/* The same, and the running hash absorbs the bytes. If `strict`, such a field fails a check. */
OPERATION void spectrum_unpack_absorbing(workspace *ws, spectrum d, const uint8_t *in, bool strict);
OPERATION void spectrum_pack(workspace *ws, uint8_t *out, spectrum a);
/* The running hash absorbs what spectrum_pack has written from a, at `packed`. */
OPERATION void hash_absorb_spectrum(workspace *ws, spectrum a, const uint8_t *packed);
OPERATION void require_spectrum(workspace *ws, const uint8_t *expected, spectrum a);

/* Fields of 3, 4, 5, 10 or 11 bits. Compressing rounds x 2^width / q and leaves a unspecified;
 * decompressing rounds y q / 2^width. */
OPERATION void poly_compress(uint8_t *out, poly a, unsigned width);
OPERATION void poly_decompress(poly d, const uint8_t *in, unsigned width);
OPERATION void require_compressed(workspace *ws, const uint8_t *expected, poly a, unsigned width);

/* d[i] += level * (bit i mod 256 of m), where level is q / 2 rounded up or down. */
OPERATION void poly_add_message(poly d, secret m, uint16_t level);
/* For n = 256, a compressed to one bit. Otherwise bit i is 1 if a[i], a[i + 256], ... lie less than
 * n q / 1024, rounded down, from (q - 1) / 2 in all. It leaves a unspecified. */
OPERATION void poly_decode_message(secret m, poly a);

/* Secrets that a scheme names and reuses, as it does polynomials. */
OPERATION secret secret_new(workspace *ws);
OPERATION void secret_read(secret d, const uint8_t *in, size_t length);
OPERATION void secret_write(uint8_t *out, secret s, size_t length);
OPERATION void hash_squeeze_into(workspace *ws, secret d, size_t length);

#ifdef OFFLOAD_FULL
#include "ops/engine/ntt.h"
#else
#include "ops/ram/ntt.h"
#endif
