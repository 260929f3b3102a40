/* codec.h at the level `full`. Part of ops.h. */
#pragma once

OPERATION void poly_unpack(poly d, const uint8_t *in, size_t length, unsigned width, size_t count) {
    load(d, ENGINE_FORMAT_BITS, width, in, length, count);
}

OPERATION void poly_unpack_be(poly d, const uint8_t *in, size_t length, unsigned width,
                              size_t count) {
    load(d, ENGINE_FORMAT_BITS_BE, width, in, length, count);
}

OPERATION void poly_unpack_trits(poly d, const uint8_t *in, size_t count) {
    load(d, ENGINE_FORMAT_TRITS, 8, in, TRIT_BYTES(count), count);
}

OPERATION void poly_sample_mod3(poly d, const uint8_t *in, size_t count) {
    load(d, ENGINE_FORMAT_MOD3, 8, in, count, count);
}

OPERATION void poly_sample_fixed(workspace *ws, poly d, const uint8_t *in, size_t count,
                                 size_t plus, size_t minus) {
    (void)ws;
    engine_sort_load(30, 1, ENGINE_PORT_CPU, count, FIELD_BYTES(count, 30));
    transfer_in(in, FIELD_BYTES(count, 30));
    /* The tag 3 sorts as the digit 2 would, and sign-extends to -1. */
    engine_sort_tag(0, plus, 0, 1);
    engine_sort_tag(plus, plus + minus, 0, 3);
    ops_make_room();
    engine_sort(d, 2);
}

OPERATION void poly_pack(uint8_t *out, poly a, unsigned width, size_t count) {
    store(out, FIELD_BYTES(count, width), a, ENGINE_FORMAT_BITS, width, count);
}

OPERATION void poly_pack_be(uint8_t *out, poly a, unsigned width, size_t count) {
    store(out, FIELD_BYTES(count, width), a, ENGINE_FORMAT_BITS_BE, width, count);
}

OPERATION void poly_pack_trits(uint8_t *out, poly a, size_t count) {
    store(out, TRIT_BYTES(count), a, ENGINE_FORMAT_TRITS, 8, count);
}

OPERATION void secret_read(secret d, const uint8_t *in, size_t length) {
    engine_load_part(d, 16, ENGINE_PORT_CPU, length / 2, length);
    transfer_in(in, length);
}

OPERATION void secret_write(uint8_t *out, secret s, size_t length) {
    poly_pack(out, s, 16, length / 2);
}

OPERATION void secret_write_twice(uint8_t *out, uint8_t *copy, secret s, size_t length) {
    store_twice(out, copy, length, s, ENGINE_FORMAT_BITS, 16, length / 2);
}
