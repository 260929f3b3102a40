/* ntt.h on arrays in the workspace. Part of ops.h. */
#pragma once

#include "ops/ntt/ntt_kernels.h"

/* The scratch space holds a spectrum on its way to or from the engine, and bytes behind it. */
#define STAGE_BYTES (2 * POLY_ENTRIES)

OPERATION int16_t *stage(workspace *ws) { return scratch(ws, STAGE_BYTES); }

OPERATION uint8_t *behind_stage(workspace *ws, size_t length) {
    return (uint8_t *)scratch(ws, STAGE_BYTES + length) + STAGE_BYTES;
}

/* Each of these defines the transforms and the product, and three ways to a spectrum's entries:
 * spectrum_room to write them, spectrum_commit after that, and spectrum_entries to read them. */
#ifdef ENGINE_MULTIPLIES
#include "ops/ntt/engine_staged.h"
#else
#include "ops/ntt/ram_spectra.h"
#endif

OPERATION void ntt_inverse_plus(poly d, spectrum a, poly b) {
    ntt_inverse(d, a);
    soft_lazy_add(d, d, b, RING_N);
}

OPERATION void ntt_inverse_minus(poly d, spectrum a, poly b) {
    ntt_inverse(d, a);
    soft_lazy_subtract(d, d, b, RING_N, RING_Q);
}

OPERATION void ntt_inverse_add(workspace *ws, poly d, spectrum a) {
    ntt_inverse(stage(ws), a);
    soft_lazy_add(d, d, stage(ws), RING_N);
}

OPERATION void ntt_inverse_subtract(workspace *ws, poly d, spectrum a) {
    ntt_inverse(stage(ws), a);
    soft_lazy_subtract(d, d, stage(ws), RING_N, RING_Q);
}

OPERATION void poly_bit_reverse(poly d, poly a) { soft_bit_reverse(d, a, RING_N); }

OPERATION void hash_sample_noise(workspace *ws, poly d, size_t first, size_t count, unsigned eta) {
    soft_sample_noise(d + first, squeezed(ws, count / 4 * eta), eta, count, RING_Q);
}

OPERATION void hash_sample_noise_spectrum(workspace *ws, spectrum d, unsigned eta) {
    const size_t length = FIELD_BYTES(RING_N, 2 * eta);
    const poly noise = spectrum_room(ws, d);
    uint8_t *const bytes = behind_stage(ws, length);
    hash_squeeze(ws, bytes, length);
    soft_sample_noise(noise, bytes, eta, RING_N, RING_Q);
    ntt_forward(d, noise);
}

/* This squeezes only the candidates that are missing, so the hash makes no needless block. */
OPERATION void hash_sample_spectrum(workspace *ws, spectrum d, size_t first, size_t count,
                                    unsigned width, uint32_t bound) {
    const size_t group = SOFT_CANDIDATE_GROUP(width), bits = width == 12 ? 12 : 16;
    int16_t *const entries = spectrum_room(ws, d) + first;
    uint8_t *const bytes = behind_stage(ws, FIELD_BYTES(count, bits));
    for (size_t kept = 0; kept < count;) {
        const size_t candidates = (count - kept + group - 1) & -group;
        hash_squeeze(ws, bytes, candidates * bits / 8);
        kept += soft_sample_below(entries + kept, bytes, width, candidates, bound);
    }
    if (first + count == RING_N) {
        spectrum_commit(ws, d);
    }
}

OPERATION void spectrum_unpack(workspace *ws, spectrum d, const uint8_t *in) {
    soft_unpack_residues(spectrum_room(ws, d), in, RING_BITS, RING_N);
    spectrum_commit(ws, d);
}

OPERATION void spectrum_unpack_absorbing(workspace *ws, spectrum d, const uint8_t *in) {
    spectrum_unpack(ws, d, in);
    hash_absorb(ws, in, SPECTRUM_BYTES);
}

OPERATION void require_reduced(workspace *ws, spectrum a) {
    require_bounded(ws, spectrum_room(ws, a), RING_Q - 1);
}

OPERATION void spectrum_pack(workspace *ws, uint8_t *out, spectrum a) {
    soft_pack_residues(out, spectrum_entries(ws, a), RING_BITS, RING_N, prime_modulus());
}

OPERATION void spectrum_pack_twice(workspace *ws, uint8_t *out, uint8_t *copy, spectrum a) {
    spectrum_pack(ws, out, a);
    __builtin_memcpy(copy, out, SPECTRUM_BYTES);
}

OPERATION void hash_absorb_spectrum(workspace *ws, spectrum a, const uint8_t *packed) {
    (void)a;
    hash_absorb(ws, packed, SPECTRUM_BYTES);
}

OPERATION void require_spectrum(workspace *ws, const uint8_t *expected, spectrum a) {
    uint8_t *packed = behind_stage(ws, SPECTRUM_BYTES);
    spectrum_pack(ws, packed, a);
    require_bytes(ws, expected, packed, SPECTRUM_BYTES);
}

OPERATION void poly_start_compress(poly a, unsigned width) { (void)a, (void)width; }

OPERATION void poly_finish_compress(uint8_t *out, poly a, unsigned width) {
    soft_compress(out, a, width, RING_N, prime_modulus());
}

OPERATION void poly_finish_compress_twice(uint8_t *out, uint8_t *copy, poly a, unsigned width) {
    poly_finish_compress(out, a, width);
    __builtin_memcpy(copy, out, FIELD_BYTES(RING_N, width));
}

OPERATION void poly_decompress(poly d, const uint8_t *in, unsigned width) {
    soft_decompress(d, in, width, RING_N, RING_Q);
}

OPERATION void poly_decompress_absorbing(workspace *ws, poly d, const uint8_t *in, unsigned width,
                                         spectrum room) {
    (void)room;
    poly_decompress(d, in, width);
    hash_absorb(ws, in, FIELD_BYTES(RING_N, width));
}

OPERATION void require_compressed(workspace *ws, const uint8_t *expected, poly a, unsigned width) {
    uint8_t *packed = scratch(ws, FIELD_BYTES(RING_N, width));
    poly_finish_compress(packed, a, width);
    require_bytes(ws, expected, packed, FIELD_BYTES(RING_N, width));
}

OPERATION void message_read(secret m, const uint8_t *in) { secret_read(m, in, MESSAGE_BYTES); }

OPERATION void hash_squeeze_message(workspace *ws, secret m) { hash_squeeze(ws, m, MESSAGE_BYTES); }

OPERATION void hash_absorb_message(workspace *ws, secret m) { hash_absorb(ws, m, MESSAGE_BYTES); }

OPERATION void poly_add_message(poly d, secret m, uint16_t level) {
    soft_add_message(d, m, level, RING_N);
}

OPERATION void poly_decode_message(secret m, poly a) {
    if (RING_N == MESSAGE_BITS) {
        poly_finish_compress(m, a, 1);
    } else {
        soft_decode_message(m, a, MESSAGE_LIMIT, RING_N, prime_modulus());
    }
}
