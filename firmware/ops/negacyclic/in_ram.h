/* negacyclic.h on arrays in the workspace. Part of ops.h. */
#pragma once

#include "ops/ntt/ntt_kernels.h"

#ifdef ENGINE_MULTIPLIES
#include "ops/negacyclic/engine_staged.h"
#else
#include "ops/negacyclic/ram_transforms.h"
#endif

OPERATION poly polys_new(workspace *ws, size_t count) {
    const poly first = poly_new(ws);
    while (--count) {
        poly_new(ws);
    }
    return first;
}

OPERATION poly poly_at(poly first, size_t index) { return first + index * POLY_ENTRIES; }

OPERATION void hash_sample_centred(workspace *ws, poly d, unsigned eta) {
    soft_sample_noise(d, squeezed(ws, FIELD_BYTES(RING_N, 2 * eta)), eta, RING_N, 0);
}

OPERATION void poly_pack_twice(uint8_t *out, uint8_t *copy, poly a, unsigned width) {
    poly_pack(out, a, width, RING_N);
    __builtin_memcpy(copy, out, FIELD_BYTES(RING_N, width));
}

OPERATION void hash_absorb_fields(workspace *ws, poly a, unsigned width, const uint8_t *packed) {
    (void)a;
    hash_absorb(ws, packed, FIELD_BYTES(RING_N, width));
}
