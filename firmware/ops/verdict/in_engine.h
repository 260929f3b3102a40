/* verdict.h at the level `full`, where the verdict is the flag F. Part of ops.h. */
#pragma once

OPERATION void require_coefficient(workspace *ws, poly a, size_t index, int16_t value) {
    (void)ws;
    engine_pick(a, index, 1);
    engine_check_scalar(value);
}

OPERATION void require_bounded(workspace *ws, poly a, uint16_t bound) {
    (void)ws;
    engine_check_bound(a, bound);
}

OPERATION void require_weights(workspace *ws, poly a, size_t plus, size_t minus) {
    engine_sum(a, 1);
    engine_check_scalar(plus - minus);
    require_weight(ws, a, plus + minus);
}

OPERATION void require_weight(workspace *ws, poly a, size_t weight) {
    (void)ws;
    engine_dot(a, a);
    engine_check_scalar(weight);
}

OPERATION void require_equal(workspace *ws, poly a, poly b, reduction m) {
    poly_scale_add(SPARE_REGISTER, -1, a, b, m);
    require_bounded(ws, SPARE_REGISTER, 0);
}

OPERATION void require_packed(workspace *ws, const uint8_t *expected, poly a, unsigned width,
                              size_t count) {
    (void)ws;
    compare(expected, FIELD_BYTES(count, width), a, ENGINE_FORMAT_BITS, width, count);
}

OPERATION void require_packed_be(workspace *ws, const uint8_t *expected, poly a, unsigned width,
                                 size_t count) {
    (void)ws;
    compare(expected, FIELD_BYTES(count, width), a, ENGINE_FORMAT_BITS_BE, width, count);
}

OPERATION void require_secret(workspace *ws, const uint8_t *expected, secret s, size_t length) {
    require_packed(ws, expected, s, 16, length / 2);
}

OPERATION void require_squeezed(workspace *ws, const uint8_t *expected, size_t length) {
    squeeze_into(SPARE_REGISTER, length);
    require_secret(ws, expected, SPARE_REGISTER, length);
}

OPERATION void secret_select(workspace *ws, secret accepted, secret rejected, size_t length) {
    poly_select(ws, accepted, rejected, length / 2);
}

OPERATION void poly_select(workspace *ws, poly accepted, poly rejected, size_t count) {
    (void)ws;
    ring_part(count);
    engine_select(accepted, accepted, rejected);
    ring_whole();
}

OPERATION void secret_output(workspace *ws, uint8_t *out, secret accepted, secret rejected,
                             size_t length) {
    (void)ws;
    ring_part(length / 2);
    engine_select(SPARE_REGISTER, accepted, rejected);
    store(out, length, SPARE_REGISTER, ENGINE_FORMAT_BITS, 16, length / 2);
    ring_whole();
}

OPERATION void secret_output_or_zeros(workspace *ws, uint8_t *out, secret accepted, size_t length) {
    ring_part(length / 2);
    poly_scale(SPARE_REGISTER, 0, accepted, MOD_WORD);
    secret_output(ws, out, accepted, SPARE_REGISTER, length);
}

/* No instruction returns F, but it can choose between two constants. */
OPERATION secret secret_verdict(workspace *ws) {
    const secret verdict = poly_new(ws);
    ring_part(2);
    poly_scale(SPARE_REGISTER, 0, SPARE_REGISTER, MOD_WORD);
    poly_affine(verdict, 0, SPARE_REGISTER, 1, MOD_WORD);
    engine_select(verdict, verdict, SPARE_REGISTER);
    ring_whole();
    return verdict;
}

OPERATION uint32_t reveal_first_byte(secret s) {
    engine_store(s, ENGINE_FORMAT_BITS, 8, ENGINE_PORT_CPU, 1, 1);
    return transfer_word_out();
}

OPERATION uint32_t reveal_verdict(workspace *ws) { return reveal_first_byte(secret_verdict(ws)); }

/* As secret_verdict, but it loads the 1, because not every build has the instruction `constant`. */
OPERATION void verdict_prepare(workspace *ws, poly room) {
    (void)ws;
    static const _Alignas(8) uint8_t one[8] = {1};
    ring_part(2);
    poly_unpack(SPARE_REGISTER, one, sizeof one, 8, 1);
    poly_scale(room, 0, SPARE_REGISTER, MOD_WORD);
    engine_select(room, SPARE_REGISTER, room);
    ring_whole();
}

OPERATION bool verdict_await(workspace *ws, poly room) {
    (void)ws;
    return reveal_first_byte(room);
}
