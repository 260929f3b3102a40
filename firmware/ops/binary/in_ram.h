/* binary.h with the sum and the lists as arrays in the workspace. Part of binary.h. */
#pragma once

/* The scratch space. Other operations use only its start, which the kernels here may overwrite. */
typedef struct {
    uint32_t work[SOFT_BINARY_WORK(BINARY_N) / 4];
#ifndef ENGINE_MULTIPLIES
    uint32_t factor[SOFT_BINARY_WORDS(BINARY_N)];
#endif
    uint32_t sum[SOFT_BINARY_WORDS(BINARY_N)];
} binary_arrays;

OPERATION binary_arrays *arrays_of(workspace *ws) { return scratch(ws, sizeof(binary_arrays)); }

OPERATION uint8_t *sum_bytes(workspace *ws) { return (uint8_t *)arrays_of(ws)->sum; }

/* Output of the hash, behind the part of `work` that the samplers take. */
OPERATION const uint8_t *squeezed_candidates(workspace *ws, size_t length) {
    uint8_t *const bytes = (uint8_t *)arrays_of(ws)->work + SOFT_POSITIONS_WORK;
    hash_squeeze(ws, bytes, length);
    return bytes;
}
_Static_assert(SOFT_POSITIONS_WORK + REJECTION_BYTES((BINARY_LIST + 1) / 2, 2) <=
                   SOFT_BINARY_WORK(BINARY_N),
               "the candidates do not fit");

OPERATION void hash_sample_by_rejection(workspace *ws, poly d, size_t weight, size_t lists) {
    const size_t length = REJECTION_BYTES(weight, lists);
    soft_positions_by_rejection((uint16_t *)d, weight, lists, squeezed_candidates(ws, length),
                                length / 3, BINARY_N, SOFT_DEGREE_RECIPROCAL(BINARY_N),
                                arrays_of(ws)->work);
}

OPERATION sparse hash_sample_by_shuffle(workspace *ws, poly d, size_t weight) {
    soft_positions_by_shuffle((uint16_t *)d, weight, squeezed_candidates(ws, 4 * weight), BINARY_N);
    return (sparse){d, 0, weight};
}

#ifdef ENGINE_MULTIPLIES
#include "ops/binary/engine_staged.h"
#else
OPERATION void factor_read(workspace *ws, const uint8_t *in) {
    __builtin_memcpy(arrays_of(ws)->factor, in, BYTES_OF(BINARY_N));
}

OPERATION void hash_squeeze_factor(workspace *ws) {
    hash_squeeze(ws, (uint8_t *)arrays_of(ws)->factor, BYTES_OF(BINARY_N));
}

OPERATION void sum_multiply(workspace *ws, sparse a, sparse b, bool adds, bool with_b) {
    binary_arrays *const arrays = arrays_of(ws);
    soft_binary_multiply(arrays->sum, adds, arrays->factor, (const uint16_t *)a.list, a.weight,
                         BINARY_N, arrays->work);
    if (with_b) {
        soft_binary_add_sparse(arrays->sum, (const uint16_t *)b.list + b.first, b.weight, BINARY_N);
    }
}
#endif

OPERATION void sum_read(workspace *ws, const uint8_t *in, size_t length) {
    __builtin_memcpy(sum_bytes(ws), in, length);
}

OPERATION void sum_emit(workspace *ws, destination to, size_t offset, size_t bits) {
    uint8_t *const bytes = sum_bytes(ws), *const last = bytes + BYTES_OF(bits) - 1;
    const uint8_t whole = *last;
    *last &= 0xFF >> -bits % 8;
    if (to.is_compared) {
        require_bytes(ws, to.expected + offset, bytes, BYTES_OF(bits));
    } else {
        __builtin_memcpy(to.out + offset, bytes, BYTES_OF(bits));
    }
    *last = whole;
}

OPERATION void sum_write_twice(workspace *ws, uint8_t *out, uint8_t *copy, size_t bits) {
    sum_emit(ws, written_to(out), 0, bits);
    sum_emit(ws, written_to(copy), 0, bits);
}

OPERATION void reed_solomon_encode(workspace *ws, poly d, secret message, size_t symbols,
                                   size_t errors) {
    soft_reed_solomon_encode((uint8_t *)d, message, symbols, errors, arrays_of(ws)->work);
}

OPERATION void reed_solomon_decode(workspace *ws, secret message, poly a, size_t symbols,
                                   size_t errors) {
    soft_reed_solomon_decode(message, (const uint8_t *)a, symbols, errors, arrays_of(ws)->work);
}

OPERATION void sum_set_reed_muller(workspace *ws, poly a, size_t symbols, size_t copies) {
    soft_reed_muller_encode(arrays_of(ws)->sum, (const uint8_t *)a, symbols, copies);
}

OPERATION void sum_decode_reed_muller(workspace *ws, poly d, size_t symbols, size_t copies) {
    binary_arrays *const arrays = arrays_of(ws);
    soft_reed_muller_decode((uint8_t *)d, arrays->sum, symbols, copies, arrays->work);
}
