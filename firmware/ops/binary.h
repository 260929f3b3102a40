/* The ring GF(2)[x]/(x^n - 1), its samplers and its code. Include this in place of ops.h.
 *
 * A scheme defines what ops.h asks for, apart from the ring, and also:
 *   BINARY_N       n, from 1,024 to 65,535
 *   BINARY_LIST    the most positions or bytes in one `poly`, up to 510
 *
 * A call has two dense polynomials, the "factor" and the "sum". The factor stays in the engine at
 * every offload level, and the sum at `full`. A sparse polynomial is a `poly` that lists its
 * positions. A codeword is a `poly` that holds two bytes to a coefficient.
 */
#pragma once

#include "ops/binary/binary_kernels.h"

#define RING_N BINARY_LIST
#define RING_Q 2
#define OPS_SCRATCH (SOFT_BINARY_WORK(BINARY_N) + 2 * 4 * SOFT_BINARY_WORDS(BINARY_N))
#include "ops/ops.h"

#include "ops/destination.h"

#define BYTES_OF(bits) (((bits) + 7) / 8)

/* A sampler by rejection reads this many candidates more than a list needs. */
#define SPARE_CANDIDATES 48
#define REJECTION_BYTES(weight, lists) (3 * (lists) * ((weight) + SPARE_CANDIDATES))

/* The `weight` positions from entry `first` of a list on. A weight is at most 255. */
typedef struct {
    poly list;
    size_t first, weight;
} sparse;

/* Squeeze REJECTION_BYTES, and draw one or two lists of distinct positions as the instruction
 * positions_by_rejection does. The second list follows the first in d. */
OPERATION void hash_sample_by_rejection(workspace *ws, poly d, size_t weight, size_t lists);
/* Squeeze 4 bytes a position, and draw them as positions_by_shuffle does. */
OPERATION sparse hash_sample_by_shuffle(workspace *ws, poly d, size_t weight);

/* Set the factor from BYTES_OF(BINARY_N) bytes of `in` or of the hash. Spare bits are ignored. */
OPERATION void factor_read(workspace *ws, const uint8_t *in);
OPERATION void hash_squeeze_factor(workspace *ws);

/* Set the sum's first `length` bytes. Its higher bits become unspecified. */
OPERATION void sum_read(workspace *ws, const uint8_t *in, size_t length);
/* Output the sum's first `bits` bits, and zeros to the end of the byte. */
OPERATION void sum_emit(workspace *ws, destination to, size_t offset, size_t bits);
OPERATION void sum_write_twice(workspace *ws, uint8_t *out, uint8_t *copy, size_t bits);

/* In each of these, a starts its list, and b has the weight of a. */
/* sum = factor * a + b */
OPERATION void sum_set_product(workspace *ws, sparse a, sparse b);
/* sum += factor * a + b */
OPERATION void sum_add_noisy_product(workspace *ws, sparse a, sparse b);
/* sum += factor * a */
OPERATION void sum_add_product(workspace *ws, sparse a);

/* A Reed-Solomon code of `symbols` bytes that corrects `errors` of them, as the instructions
 * reed_solomon_encode and reed_solomon_decode define it. */
OPERATION void reed_solomon_encode(workspace *ws, poly d, secret message, size_t symbols,
                                   size_t errors);
OPERATION void reed_solomon_decode(workspace *ws, secret message, poly a, size_t symbols,
                                   size_t errors);
/* Encode bytes into the sum, or decode them from it, as the instructions reed_muller_encode and
 * reed_muller_decode do. Each byte takes 128 * `copies` bits. */
OPERATION void sum_set_reed_muller(workspace *ws, poly a, size_t symbols, size_t copies);
OPERATION void sum_decode_reed_muller(workspace *ws, poly d, size_t symbols, size_t copies);

#ifdef OFFLOAD_FULL
#include "ops/binary/in_engine.h"
#else
#include "ops/binary/in_ram.h"
#endif

OPERATION void sum_set_product(workspace *ws, sparse a, sparse b) {
    sum_multiply(ws, a, b, false, true);
}

OPERATION void sum_add_noisy_product(workspace *ws, sparse a, sparse b) {
    sum_multiply(ws, a, b, true, true);
}

OPERATION void sum_add_product(workspace *ws, sparse a) { sum_multiply(ws, a, a, true, false); }
