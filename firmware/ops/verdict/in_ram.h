/* verdict.h on arrays in the workspace. Part of ops.h. */
#pragma once

OPERATION void require_coefficient(workspace *ws, poly a, size_t index, int16_t value) {
    const uint32_t difference = (uint16_t)(a[index] ^ value);
    ws->state.rejected |= -difference >> 31;
}

OPERATION void require_bounded(workspace *ws, poly a, uint16_t bound) {
    ws->state.rejected |= soft_exceeds(a, RING_N, bound);
}

OPERATION void require_weights(workspace *ws, poly a, size_t plus, size_t minus) {
    ws->state.rejected |= soft_weights_differ(a, RING_N, plus, minus);
}

OPERATION void require_weight(workspace *ws, poly a, size_t weight) {
    const uint32_t difference = soft_weight(a, RING_N) ^ weight;
    ws->state.rejected |= -difference >> 31;
}

OPERATION void require_equal(workspace *ws, poly a, poly b, reduction m) {
    const poly difference = scratch(ws, sizeof ws->polys[0]);
    poly_scale_add(difference, -1, a, b, m);
    require_bounded(ws, difference, 0);
}

OPERATION void require_bytes(workspace *ws, const uint8_t *a, const uint8_t *b, size_t length) {
    ws->state.rejected |= soft_bytes_differ(a, b, length);
}

OPERATION void require_packed(workspace *ws, const uint8_t *expected, poly a, unsigned width,
                              size_t count) {
    uint8_t *packed = scratch(ws, FIELD_BYTES(count, width));
    poly_pack(packed, a, width, count);
    require_bytes(ws, expected, packed, FIELD_BYTES(count, width));
}

OPERATION void require_packed_be(workspace *ws, const uint8_t *expected, poly a, unsigned width,
                                 size_t count) {
    uint8_t *packed = scratch(ws, FIELD_BYTES(count, width));
    poly_pack_be(packed, a, width, count);
    require_bytes(ws, expected, packed, FIELD_BYTES(count, width));
}

OPERATION void require_secret(workspace *ws, const uint8_t *expected, secret s, size_t length) {
    require_bytes(ws, expected, s, length);
}

OPERATION void require_squeezed(workspace *ws, const uint8_t *expected, size_t length) {
    require_bytes(ws, expected, squeezed(ws, length), length);
}

OPERATION void secret_select(workspace *ws, secret accepted, secret rejected, size_t length) {
    secret_output(ws, accepted, accepted, rejected, length);
}

OPERATION void poly_select(workspace *ws, poly accepted, poly rejected, size_t count) {
    secret_select(ws, (secret)accepted, (secret)rejected, 2 * count);
}

OPERATION void secret_output(workspace *ws, uint8_t *out, secret accepted, secret rejected,
                             size_t length) {
    soft_select(out, accepted, rejected, ws->state.rejected, length);
}

OPERATION void secret_output_or_zeros(workspace *ws, uint8_t *out, secret accepted, size_t length) {
    static const uint8_t zeros[OPS_LONGEST_SECRET];
    soft_select(out, accepted, zeros, ws->state.rejected, length);
}

OPERATION secret secret_verdict(workspace *ws) {
    const secret verdict = secret_new(ws);
    verdict[0] = reveal_verdict(ws);
    return verdict;
}

OPERATION uint32_t reveal_verdict(workspace *ws) { return ws->state.rejected ^ 1; }

OPERATION void verdict_prepare(workspace *ws, poly room) { (void)ws, (void)room; }

OPERATION bool verdict_await(workspace *ws, poly room) {
    (void)room;
    return reveal_verdict(ws);
}
