/* The operations of the ring x^n + 1 modulo a prime q that has an NTT. Part of ops.h.
 *
 * The scheme's generated "ring.h" describes the ring and its transform. A `spectrum` is a
 * polynomial in the transform domain. Wherever the engine multiplies, spectra stay in its
 * registers, so each crosses once however many products it is in.
 *
 * Coefficients here are residues, and how far they are reduced depends on the level. So these
 * operations take only each other's results.
 */
#pragma once

#define SPECTRUM_BYTES FIELD_BYTES(RING_N, RING_BITS)
#define MESSAGE_BITS 256
#define MESSAGE_BYTES (MESSAGE_BITS / 8)

/* The first of `count` new spectra. A call makes at most OPS_SPECTRA. */
OPERATION spectrum spectra_new(workspace *ws, size_t count);
OPERATION spectrum spectrum_at(spectrum first, size_t index);
/* Set up the transform, once in a call and before any arithmetic or compression here. Hashes that
 * were begun earlier run on meanwhile. */
OPERATION void ntt_send_roots(workspace *ws);
/* ntt_send_roots and spectra_new in one. */
OPERATION spectrum spectra_begin(workspace *ws, size_t count) {
    ntt_send_roots(ws);
    return spectra_new(ws, count);
}

/* The transform of FIPS 203, whose entries are in bit-reversed order. */
OPERATION void ntt_forward(spectrum d, poly a);
/* d = the inverse transform of the product a, plus or minus b. For minus, b was decompressed. Both
 * leave a and b unspecified, and d differs from b. */
OPERATION void ntt_inverse_plus(poly d, spectrum a, poly b);
OPERATION void ntt_inverse_minus(poly d, spectrum a, poly b);
/* d += and d -= the inverse transform of the product a, which is then unspecified. */
OPERATION void ntt_inverse_add(workspace *ws, poly d, spectrum a);
OPERATION void ntt_inverse_subtract(workspace *ws, poly d, spectrum a);
/* d = a * b, plus d if `accumulate`. b was not sampled, and d may be a. */
OPERATION void spectrum_mul(spectrum d, spectrum a, spectrum b, bool accumulate);
/* Call this before a product, on a factor that was sampled or unpacked and whose entries are below
 * `bound`. */
OPERATION void spectrum_reduce(spectrum a, uint32_t bound);

/* d[i] = a[the mirror image of i]. d differs from a. */
OPERATION void poly_bit_reverse(poly d, poly a);
OPERATION void spectrum_bit_reverse(spectrum d, spectrum a);

/* The samplers fill `count` coefficients from `first` on, both multiples of 64. A polynomial's
 * parts come in order, with only the start of a new hash between them, and each ends its hash. */
/* The ones among eta bits less the ones among the next eta. */
OPERATION void hash_sample_noise(workspace *ws, poly d, size_t first, size_t count, unsigned eta);
/* The transform of n such coefficients. */
OPERATION void hash_sample_noise_spectrum(workspace *ws, spectrum d, unsigned eta);
/* The candidates below `bound`, a multiple of q. They are 12-bit fields, or the low `width` bits of
 * 16-bit words. The time depends on them, so the hash must be of public data. */
OPERATION void hash_sample_spectrum(workspace *ws, spectrum d, size_t first, size_t count,
                                    unsigned width, uint32_t bound);

/* Decode SPECTRUM_BYTES bytes. A field of q or more counts as its residue. */
OPERATION void spectrum_unpack(workspace *ws, spectrum d, const uint8_t *in);
/* The same, and the running hash absorbs the bytes. */
OPERATION void spectrum_unpack_absorbing(workspace *ws, spectrum d, const uint8_t *in);
/* Require each field of the spectrum that was unpacked last to be below q. */
OPERATION void require_reduced(workspace *ws, spectrum a);

OPERATION void spectrum_pack(workspace *ws, uint8_t *out, spectrum a);
OPERATION void spectrum_pack_twice(workspace *ws, uint8_t *out, uint8_t *copy, spectrum a);
/* Absorb what spectrum_pack has written at `packed`. The engine reads a instead. */
OPERATION void hash_absorb_spectrum(workspace *ws, spectrum a, const uint8_t *packed);
OPERATION void require_spectrum(workspace *ws, const uint8_t *expected, spectrum a);

/* Fields of 3, 4, 5, 10 or 11 bits. Decompressing rounds y q / 2^width. */
OPERATION void poly_decompress(poly d, const uint8_t *in, unsigned width);
/* The same, and the running hash absorbs the bytes. `room` may be overwritten. */
OPERATION void poly_decompress_absorbing(workspace *ws, poly d, const uint8_t *in, unsigned width,
                                         spectrum room);
/* Compressing rounds x 2^width / q, in the result of an inverse transform. poly_start_compress
 * comes first, and one of the other three then writes or checks the fields. */
OPERATION void poly_start_compress(poly a, unsigned width);
OPERATION void poly_finish_compress(uint8_t *out, poly a, unsigned width);
OPERATION void poly_finish_compress_twice(uint8_t *out, uint8_t *copy, poly a, unsigned width);
OPERATION void require_compressed(workspace *ws, const uint8_t *expected, poly a, unsigned width);

/* A message is a secret of MESSAGE_BYTES, in a form that only these operations know. */
OPERATION void message_read(secret m, const uint8_t *in);
OPERATION void hash_squeeze_message(workspace *ws, secret m);
OPERATION void hash_absorb_message(workspace *ws, secret m);
/* d[i] += level * (bit i mod 256 of m), for noise d and a level below q. */
OPERATION void poly_add_message(poly d, secret m, uint16_t level);
/* For n = 256, a compressed to one bit. Otherwise bit i is 1 if a[i], a[i + 256], ... lie less than
 * MESSAGE_LIMIT from (q - 1) / 2 in all. a is the result of an inverse transform. */
OPERATION void poly_decode_message(secret m, poly a);
#define MESSAGE_LIMIT (RING_N * RING_Q / (4 * MESSAGE_BITS))

/* 2^L divides q - 1, so its inverse is -(q - 1) / 2^L. */
#define INVERSE_SCALE (RING_Q - (RING_Q >> RING_LAYERS))
#define ENTRIES_ARE_PAIRS (1 << RING_LAYERS < RING_N)

#ifdef OFFLOAD_FULL
#include "ops/ntt/in_engine.h"
#else
#include "ops/ntt/in_ram.h"
#endif
