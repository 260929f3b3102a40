/* Spectra in the engine's registers, at every level. Part of ops.h. */
#pragma once

/* The largest second operand that a product takes. */
#define LARGEST_FACTOR 16000

/* On a ring of up to 256 coefficients, no command is long enough to hold off an interrupt. */
OPERATION void make_room_in_long_ring(void) {
    if (RING_N > 256) {
        ops_make_room();
    }
}

/* A wipe forgets the roots, so every call sends them. */
OPERATION void send_roots(uint8_t room) {
    static const _Alignas(4) uint8_t roots[] = RING_PACKED_ROOTS;
    engine_load_part(room, RING_BITS, ENGINE_PORT_CPU, 1 << RING_LAYERS, sizeof roots);
    transfer_in(roots, sizeof roots);
    engine_roots(room, ENTRIES_ARE_PAIRS, RING_Q);
}

OPERATION spectrum spectrum_at(spectrum first, size_t index) { return first + index; }

OPERATION void spectrum_mul(spectrum d, spectrum a, spectrum b, bool accumulate) {
    make_room_in_long_ring();
    engine_ntt_multiply(d, a, b, accumulate);
}

OPERATION void spectrum_reduce(spectrum a, uint32_t bound) {
    if (bound - 1 > LARGEST_FACTOR) {
        make_room_in_long_ring();
        engine_reduce(a, a, false);
    }
}

OPERATION void spectrum_bit_reverse(spectrum d, spectrum a) {
    make_room_in_long_ring();
    engine_reverse(d, a);
}
