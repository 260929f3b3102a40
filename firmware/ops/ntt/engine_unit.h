/* Spectra in the engine's registers, at every level. Part of ops.h. */
#pragma once

/* The largest second operand that a product takes. */
#define LARGEST_FACTOR 16000

/* A wipe forgets the roots, so every call sends them. */
OPERATION void send_roots(uint8_t room) {
    static const _Alignas(4) uint8_t roots[] = RING_PACKED_ROOTS;
    ring_part(1 << RING_LAYERS);
    engine_load(room, ENGINE_FORMAT_BITS, RING_BITS, ENGINE_PORT_CPU, 1 << RING_LAYERS,
                sizeof roots);
    link_send(roots, sizeof roots);
    ring_whole();
    engine_roots(room, ENTRIES_ARE_PAIRS, RING_Q);
}

OPERATION spectrum spectrum_at(spectrum first, size_t index) { return first + index; }

OPERATION void spectrum_mul(spectrum d, spectrum a, spectrum b, bool accumulate) {
    engine_ntt_multiply(d, a, b, accumulate);
}

OPERATION void spectrum_reduce(spectrum a, uint32_t bound) {
    if (bound - 1 > LARGEST_FACTOR) {
        engine_reduce(a, a, false);
    }
}

OPERATION void spectrum_bit_reverse(spectrum d, spectrum a) { engine_reverse(d, a); }
