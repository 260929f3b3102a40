/* placing.h at the level `full`. Part of placing.h. */
#pragma once

/* There may be more candidates than RING_N, so the load has a ring of their length. */
OPERATION void load_candidates(poly d, unsigned port, placing how) {
    ring_part(how.candidates < 2 ? 2 : how.candidates);
    engine_load(d, how.big_endian ? ENGINE_FORMAT_BITS_BE : ENGINE_FORMAT_BITS, how.width, port,
                how.candidates, PLACING_BYTES(how));
}

/* These two take candidates that are in a register already, and return to the whole ring. */
OPERATION void scatter_from(poly d, poly a, placing how) {
    ring_part(how.positions);
    ops_make_room();
    engine_scatter(d, a, how.share, how.modulo, how.alternates, how.candidates, how.plus,
                   how.minus);
    ring_whole();
    /* scatter writes whole rows of 8, and the ring may have a few coefficients beyond them. */
    const size_t written = (how.positions + 7) / 8 * 8;
    if (written < RING_N) {
        engine_pick(d, 0, 0);
        for (size_t i = written; i < RING_N; i++) {
            engine_place(d, i);
        }
    }
}

OPERATION void distinct_from(poly d, poly a, placing how) {
    ring_part(how.positions);
    ops_make_room();
    engine_distinct(d, a, how.share, how.modulo, how.candidates);
    ring_whole();
}

OPERATION void poly_scatter(workspace *ws, poly d, const uint8_t *in, placing how) {
    (void)ws;
    load_candidates(SPARE_REGISTER, ENGINE_PORT_CPU, how);
    transfer_in(in, PLACING_BYTES(how));
    scatter_from(d, SPARE_REGISTER, how);
}

OPERATION void hash_scatter(workspace *ws, poly d, placing how) {
    (void)ws;
    load_candidates(SPARE_REGISTER, ENGINE_PORT_HASH, how);
    scatter_from(d, SPARE_REGISTER, how);
}

OPERATION void poly_distinct(workspace *ws, poly d, const uint8_t *in, placing how) {
    (void)ws;
    load_candidates(SPARE_REGISTER, ENGINE_PORT_CPU, how);
    transfer_in(in, PLACING_BYTES(how));
    distinct_from(d, SPARE_REGISTER, how);
}

OPERATION void hash_distinct(workspace *ws, poly d, placing how) {
    (void)ws;
    load_candidates(SPARE_REGISTER, ENGINE_PORT_HASH, how);
    distinct_from(d, SPARE_REGISTER, how);
}

OPERATION void positions_mark(workspace *ws, uint32_t *bitmap, size_t positions,
                              const any_u16 *candidates, size_t count) {
    (void)ws;
    uint32_t marked[POSITION_WORDS(RING_N)];
    const size_t words = POSITION_WORDS(positions);
    ring_part(count);
    poly_unpack(SPARE_REGISTER, (const uint8_t *)candidates, 2 * count, 16, count);
    ring_part(positions);
    ops_make_room();
    engine_scatter(SPARE_REGISTER, SPARE_REGISTER, 1, false, false, count, positions, 0);
    store((uint8_t *)marked, 4 * words, SPARE_REGISTER, ENGINE_FORMAT_BITS, 1, positions);
    ring_whole();
    ops_await_transfers();
    for (size_t i = 0; i < words; i++) {
        bitmap[i] |= marked[i];
    }
}
