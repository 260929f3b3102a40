/* Where an encryption sends its ciphertext. Include this after ops.h.
 *
 * Encapsulation writes the ciphertext. Decapsulation encrypts again, and requires the result to
 * equal the ciphertext that it was given. With a `destination`, one function serves both.
 */
#pragma once

typedef struct {
    bool is_compared;
    uint8_t *out;
    const uint8_t *expected;
} destination;

OPERATION destination written_to(uint8_t *out) { return (destination){false, out, NULL}; }

OPERATION destination compared_with(const uint8_t *expected) {
    return (destination){true, NULL, expected};
}

/* Each of these encodes a polynomial as the ciphertext's bytes from `offset` on. */

OPERATION void emit_packed(workspace *ws, destination to, size_t offset, poly a, unsigned width,
                           size_t count) {
    if (to.is_compared) {
        require_packed(ws, to.expected + offset, a, width, count);
    } else {
        poly_pack(to.out + offset, a, width, count);
    }
}

#if RING_NTT
OPERATION void emit_spectrum(workspace *ws, destination to, size_t offset, spectrum a) {
    if (to.is_compared) {
        require_spectrum(ws, to.expected + offset, a);
    } else {
        spectrum_pack(ws, to.out + offset, a);
    }
}

/* a is the result of an inverse transform, and is unspecified afterwards. */
OPERATION void emit_compressed(workspace *ws, destination to, size_t offset, poly a,
                               unsigned width) {
    poly_start_compress(a, width);
    if (to.is_compared) {
        require_compressed(ws, to.expected + offset, a, width);
    } else {
        poly_finish_compress(to.out + offset, a, width);
    }
}
#endif
