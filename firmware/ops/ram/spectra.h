/* Spectra in software, as more of the workspace's arrays. Part of ops.h. */
#pragma once

#define WITH_LAYERS(name, layers) name##layers
#define TRANSFORM(name, layers) WITH_LAYERS(soft_ntt_##name, layers)

OPERATION const soft_ntt *transform(void) {
    static const uint32_t twiddles[1 << RING_LAYERS] = RING_TWIDDLE_FRACTIONS;
    /* 2^L divides q - 1, so its inverse is -(q - 1) / 2^L. */
    static const soft_ntt ntt = {SOFT_PRIME(RING_Q),
                                 SOFT_FRACTION(RING_Q - (RING_Q >> RING_LAYERS), RING_Q), twiddles};
    return &ntt;
}

OPERATION spectrum spectra_new(workspace *ws, size_t count) {
    const spectrum first = poly_new(ws);
    while (--count) {
        poly_new(ws);
    }
    return first;
}

OPERATION spectrum spectrum_at(spectrum first, size_t index) { return first + index * POLY_ENTRIES; }

OPERATION int16_t *spectrum_room(workspace *ws, spectrum d) {
    (void)ws;
    return d;
}

OPERATION void spectrum_commit(workspace *ws, spectrum d, uint32_t bound) {
    (void)ws, (void)d, (void)bound;
}

OPERATION const int16_t *spectrum_entries(workspace *ws, spectrum a) {
    (void)ws;
    return a;
}

OPERATION void ntt_forward(workspace *ws, spectrum d, poly a) {
    if (RING_NATURAL_ORDER) {
        soft_bit_reverse(stage(ws), a, RING_N);
        TRANSFORM(forward, RING_LAYERS)(stage(ws), stage(ws), transform());
        soft_bit_reverse(d, stage(ws), RING_N);
    } else {
        TRANSFORM(forward, RING_LAYERS)(d, a, transform());
    }
}

OPERATION void ntt_inverse(workspace *ws, poly d, spectrum a) {
    (void)ws;
    if (RING_NATURAL_ORDER) {
        soft_bit_reverse(d, a, RING_N);
    }
    TRANSFORM(inverse, RING_LAYERS)(d, RING_NATURAL_ORDER ? d : a, transform());
}

OPERATION void spectrum_mul(spectrum d, spectrum a, spectrum b, bool accumulate) {
    if (1 << RING_LAYERS == RING_N) {
        soft_ntt_product(d, a, b, accumulate, RING_N, transform());
    } else {
        soft_ntt_pair_product(d, a, b, accumulate, transform());
    }
}
