/* radix.h on arrays in the workspace. Part of ops.h. */
#pragma once

#include "ops/radix/radix_kernels.h"

OPERATION soft_groups groups_of(const radix_pass *pass) {
    return (soft_groups){pass->radix, pass->digits, pass->bytes, pass->last_bytes};
}

OPERATION void poly_decode(poly d, const uint8_t *in, const radix_code *code) {
    if (code->pass_count == 1) {
        const soft_groups shape = groups_of(code->passes);
        soft_groups_decode(d, RING_N, in, &shape);
    } else {
        soft_tree_decode(d, RING_N, in, code->passes[0].radix);
    }
}

OPERATION void poly_encode(workspace *ws, uint8_t *out, poly a, const radix_code *code) {
    if (code->pass_count == 1) {
        const soft_groups shape = groups_of(code->passes);
        soft_groups_encode(out, a, RING_N, &shape);
    } else {
        soft_tree_encode(out, a, RING_N, code->passes[0].radix,
                         scratch(ws, SOFT_TREE_SCRATCH(RING_N)));
    }
}

OPERATION void require_encoded(workspace *ws, const uint8_t *expected, poly a,
                               const radix_code *code) {
    uint8_t *room = scratch(ws, SOFT_TREE_SCRATCH(RING_N) + code->length);
    uint8_t *encoded = room + SOFT_TREE_SCRATCH(RING_N);
    poly_encode(ws, encoded, a, code);
    require_bytes(ws, expected, encoded, code->length);
}
