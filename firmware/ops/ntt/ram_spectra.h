/* Spectra in software, as more of the workspace's arrays. Part of ops.h. */
#pragma once

/* For any other ring, the kernels of ntt_kernels.h would give wrong results. */
_Static_assert(RING_N == (RING_LAYERS == 7 ? 256 : 1 << RING_LAYERS) && RING_LAYERS >= 7,
               "software has no transform for this n and root");
_Static_assert(RING_Q < (RING_LAYERS == 7   ? 6554
                         : RING_LAYERS == 8 ? 8192
                                            : 13107),
               "q is too large for the software transform");

#define WITH_LAYERS(name, layers) name##layers
#define TRANSFORM(name, layers) WITH_LAYERS(soft_ntt_##name, layers)

OPERATION const soft_ntt *transform(void) {
    static const uint32_t twiddles[1 << RING_LAYERS] = RING_TWIDDLE_FRACTIONS;
    static const soft_ntt ntt = {SOFT_PRIME(RING_Q), SOFT_FRACTION(INVERSE_SCALE, RING_Q),
                                 twiddles};
    return &ntt;
}

OPERATION spectrum spectra_new(workspace *ws, size_t count) {
    const spectrum first = poly_new(ws);
    while (--count) {
        poly_new(ws);
    }
    return first;
}

/* The kernels read their twiddles from a table. */
OPERATION void ntt_send_roots(workspace *ws) { (void)ws; }

OPERATION spectrum spectrum_at(spectrum first, size_t index) {
    return first + index * POLY_ENTRIES;
}

OPERATION int16_t *spectrum_room(workspace *ws, spectrum d) {
    (void)ws;
    return d;
}

OPERATION void spectrum_commit(workspace *ws, spectrum d) { (void)ws, (void)d; }

OPERATION const int16_t *spectrum_entries(workspace *ws, spectrum a) {
    (void)ws;
    return a;
}

OPERATION void ntt_forward(spectrum d, poly a) {
    TRANSFORM(forward, RING_LAYERS)(d, a, transform());
}

OPERATION void ntt_inverse(poly d, spectrum a) {
    TRANSFORM(inverse, RING_LAYERS)(d, a, transform());
}

OPERATION void spectrum_mul(spectrum d, spectrum a, spectrum b, bool accumulate) {
    if (ENTRIES_ARE_PAIRS) {
        soft_ntt_pair_product(d, a, b, accumulate, transform());
    } else {
        soft_ntt_product(d, a, b, accumulate, RING_N, transform());
    }
}

/* The products take any 16 bits. */
OPERATION void spectrum_reduce(spectrum a, uint32_t bound) { (void)a, (void)bound; }

OPERATION void spectrum_bit_reverse(spectrum d, spectrum a) { soft_bit_reverse(d, a, RING_N); }
