/* trits.h at the level `full`. Part of trits.h. */
#pragma once

OPERATION void poly_unpack_octals(poly d, const uint8_t *in, size_t length, size_t count) {
    load(d, ENGINE_FORMAT_OCTAL_PAIRS, 3, in, length, count);
}

OPERATION void poly_pack_octals(uint8_t *out, size_t length, poly a) {
    store(out, length, a, ENGINE_FORMAT_OCTAL_PAIRS, 3, RING_N);
}

OPERATION void hash_absorb_packed_be(workspace *ws, poly a, unsigned width, size_t count) {
    (void)ws;
    ops_make_room();
    engine_store(a, ENGINE_FORMAT_BITS_BE, width, ENGINE_PORT_HASH, count,
                 FIELD_BYTES(count, width));
}

OPERATION void hash_sample_sifted(workspace *ws, poly d, size_t length) {
    (void)ws;
    ops_make_room();
    engine_load(d, ENGINE_FORMAT_SIFTED_TRITS, 8, ENGINE_PORT_HASH, RING_N, length);
}

/* The coefficients add up to plus - minus, and their squares to plus + minus. */
OPERATION sign_counts poly_count_signs(poly a) {
    engine_sum(a, 1);
    engine_place(SPARE_REGISTER, 1);
    engine_dot(a, a);
    engine_place(SPARE_REGISTER, 0);
    engine_store(SPARE_REGISTER, ENGINE_FORMAT_BITS, 16, ENGINE_PORT_CPU, 2, 4);
    const uint32_t sums = transfer_word_out(), nonzero = sums & 0xffff, sum = (int32_t)sums >> 16;
    return (sign_counts){(nonzero + sum) / 2, (nonzero - sum) / 2};
}
