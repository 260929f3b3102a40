/* The operations of the ring x^n + 1 modulo a power of two. Part of ops.h.
 *
 * The scheme's generated "ring.h" describes the ring. Each polynomial has a "twin", on which
 * products are formed: an engine register at `mul` and `hash`, and a transform in software. So a
 * factor is sent or transformed only once, however many products it is in, and so is a sum of
 * products.
 *
 * At `full`, a polynomial is its own twin. So writing either one leaves the other unspecified.
 */
#pragma once

/* The first of `count` new polynomials. */
OPERATION poly polys_new(workspace *ws, size_t count);
OPERATION poly poly_at(poly first, size_t index);

/* Make a's twin from its coefficients, each of which may count as its low `bits` bits, signed. */
OPERATION void twin_from_poly(workspace *ws, poly a, unsigned bits);
/* d's twin = the product of the twins of a and b, plus itself if `accumulate`. d differs from both.
 * A sum has at most 6 terms, and over the integers no coefficient beyond 15,000,000. */
OPERATION void twin_mul(workspace *ws, poly d, poly a, poly b, bool accumulate);
/* Set d from the sum in its twin, which is then unspecified. It is right modulo q and
 * modulo 2^bits, for the fewest `bits` of any factor. */
OPERATION void poly_from_twin(workspace *ws, poly d);

/* Squeeze 2 eta bits for each coefficient: the ones among the first eta less those among the rest.
 * eta is 2, 3, 4, 5 or 8. */
OPERATION void hash_sample_centred(workspace *ws, poly d, unsigned eta);

/* poly_pack of all n coefficients, into two buffers. */
OPERATION void poly_pack_twice(uint8_t *out, uint8_t *copy, poly a, unsigned width);
/* Absorb the n fields of a, which must also lie at `packed`. The engine reads a, and software reads
 * `packed`. */
OPERATION void hash_absorb_fields(workspace *ws, poly a, unsigned width, const uint8_t *packed);

#ifdef OFFLOAD_FULL
#include "ops/negacyclic/in_engine.h"
#else
#include "ops/negacyclic/in_ram.h"
#endif
