/* The operations at the level `full`: polynomials stay in the engine. Part of ops.h. */
#pragma once

#include "engine.h"
#include "ops/coins.h"
#include "ops/engine_hash.h"
#include "ops/wipe.h"

/* The link's functions are all that run below a scheme here. */
#define STACK_WIPE_BYTES 128

/* Handles count upward, since a wipe takes longer the higher the registers that were used. */
#define SPARE_REGISTER 0
_Static_assert(1 + OPS_POLYS + OPS_SECRETS <= ENGINE_REGISTERS_NEEDED, "too many polynomials");

struct workspace {
    uint8_t registers_used;
    coin_buffer coins;
};

OPERATION void ops_begin(workspace *ws) {
    ws->registers_used = SPARE_REGISTER + 1;
    ws->coins.used = 0;
    engine_ring(RING_N, RING_Q);
}

OPERATION int ops_end(workspace *ws) {
    const uint32_t status = engine_wipe();
    coins_wipe(&ws->coins);
    wipe_stack(STACK_WIPE_BYTES);
    return -(ENGINE_STATUS_CAUSE(status) != ENGINE_CAUSE_NONE);
}

OPERATION poly poly_new(workspace *ws) { return ws->registers_used++; }

OPERATION const uint8_t *coins_take(workspace *ws, size_t length) {
    return coins_draw(&ws->coins, length);
}

OPERATION void load(poly d, unsigned format, unsigned width, const uint8_t *in, size_t length,
                    size_t count) {
    engine_load(d, format, width, ENGINE_PORT_CPU, count, length);
    link_send(in, length);
}

OPERATION void store(uint8_t *out, size_t length, poly a, unsigned format, unsigned width,
                     size_t count) {
    engine_store(a, format, width, ENGINE_PORT_CPU, count, length);
    link_receive(out, length);
}

OPERATION void poly_unpack(poly d, const uint8_t *in, size_t length, unsigned width, size_t count) {
    load(d, ENGINE_FORMAT_BITS, width, in, length, count);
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
    link_send(in, FIELD_BYTES(count, 30));
    /* The tag 3 sorts as the digit 2 would, and sign-extends to -1. */
    engine_sort_tag(0, plus, 0, 1);
    engine_sort_tag(plus, plus + minus, 0, 3);
    engine_sort(d, 2);
}

OPERATION void poly_pack(uint8_t *out, poly a, unsigned width, size_t count) {
    store(out, FIELD_BYTES(count, width), a, ENGINE_FORMAT_BITS, width, count);
}

OPERATION void poly_pack_trits(uint8_t *out, poly a, size_t count) {
    store(out, TRIT_BYTES(count), a, ENGINE_FORMAT_TRITS, 8, count);
}

OPERATION void poly_mul(workspace *ws, poly d, poly a, poly b, modulus m) {
    (void)ws;
    engine_multiply(d, a, b, m);
}

OPERATION void poly_invert(workspace *ws, poly d, poly a, modulus m) {
    (void)ws;
    engine_invert(d, a, m);
}

OPERATION void poly_scale(poly d, int16_t k, poly a, modulus m) { engine_scale(d, a, k, m); }

OPERATION void poly_scale_add(poly d, int16_t k, poly a, poly b, modulus m) {
    engine_scale_add(d, a, k, b, m);
}

OPERATION void poly_mod_phi(poly d, poly a, modulus m) {
    engine_pick(a, RING_N - 1, -1);
    engine_offset(d, a, 1, m);
}

OPERATION void poly_balance(poly a) {
    engine_sum(a, -1);
    engine_place(a, RING_N - 1);
}

/* The spare register becomes x * a. */
OPERATION void rotate_into_spare(poly a) {
    engine_pick(a, RING_N - 1, 1);
    engine_shift(SPARE_REGISTER, a);
}

OPERATION void poly_mul_x_minus_1(poly d, poly a) {
    rotate_into_spare(a);
    engine_scale_add(d, a, -1, SPARE_REGISTER, MOD_Q);
}

/* Adding c * Phi with c = -a(1) / n gives a multiple of x - 1, whose quotient is minus its
 * running sum. Modulo 3, n is its own inverse. */
OPERATION void poly_div_x_minus_1(poly d, poly a) {
    engine_sum(a, -(RING_N % 3));
    engine_offset(d, a, 1, MOD_3);
    engine_prefix(d, d, -1, MOD_3);
}

OPERATION void poly_correlate_plus(poly a) {
    rotate_into_spare(a);
    engine_dot(a, SPARE_REGISTER);
    engine_flip(a, a);
}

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
    (void)ws;
    engine_sum(a, 1);
    engine_check_scalar(plus - minus);
    engine_dot(a, a);
    engine_check_scalar(plus + minus);
}

OPERATION void hash_absorb_trits(workspace *ws, poly a, size_t count) {
    (void)ws;
    engine_store(a, ENGINE_FORMAT_TRITS, 8, ENGINE_PORT_HASH, count, TRIT_BYTES(count));
}

/* A secret is a polynomial of two bytes a coefficient, in a ring of just its size. */
OPERATION secret hash_squeeze_secret(workspace *ws, size_t length) {
    const secret d = poly_new(ws);
    engine_ring(length / 2, RING_Q);
    engine_load(d, ENGINE_FORMAT_BITS, 16, ENGINE_PORT_HASH, length / 2, length);
    engine_ring(RING_N, RING_Q);
    return d;
}

OPERATION void secret_output(workspace *ws, uint8_t *out, secret accepted, secret rejected,
                             size_t length) {
    (void)ws;
    engine_ring(length / 2, RING_Q);
    engine_select(SPARE_REGISTER, accepted, rejected);
    store(out, length, SPARE_REGISTER, ENGINE_FORMAT_BITS, 16, length / 2);
    engine_ring(RING_N, RING_Q);
}
