/* The operations in software and at the levels `mul` and `hash`: polynomials are arrays in the
 * workspace. Part of ops.h. */
#pragma once

#include "ops/coins.h"
#include "ops/soft/poly.h"
#include "ops/soft/sponge.h"
#include "ops/wipe.h"

#if defined(OFFLOAD_MUL) || defined(OFFLOAD_HASH)
#include "engine.h"
#define ENGINE_MULTIPLIES
#define PRODUCT_SCRATCH 0
#else
#define PRODUCT_SCRATCH SOFT_MUL_SCRATCH(RING_N)
_Static_assert(RING_Q <= SOFT_MUL_MAX_MODULUS, "the software product loses too many bits");
#endif
_Static_assert(RING_N <= SOFT_MAX_N, "the ring is too large for the software kernels");

/* The kernels keep large temporaries in the workspace, so their frames fit in this. */
#define STACK_WIPE_BYTES 1024

#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define SCRATCH_BYTES                                                                              \
    LARGER(PRODUCT_SCRATCH, LARGER(SOFT_SAMPLE_SCRATCH(RING_N), SOFT_INVERT_SCRATCH(RING_N)))

struct workspace {
    size_t polys_used, secrets_used, scratch_used;
    /* These are secret whatever the call did, and are wiped together. */
    struct {
        uint32_t rejected;
        uint8_t secrets[OPS_SECRETS][OPS_LONGEST_SECRET];
#ifndef OFFLOAD_HASH
        soft_sponge sponge;
#endif
    } state;
    _Alignas(4) int16_t polys[OPS_POLYS][SOFT_PADDED(RING_N)];
    uint32_t scratch[SCRATCH_BYTES / 4];
    coin_buffer coins;
};

OPERATION uint32_t modulus_value(modulus m) { return m == MOD_Q ? RING_Q : m == MOD_3 ? 3 : 2; }

OPERATION void *scratch(workspace *ws, size_t bytes) {
    ws->scratch_used = LARGER(ws->scratch_used, bytes);
    return ws->scratch;
}

OPERATION void ops_begin(workspace *ws) {
    ws->polys_used = ws->secrets_used = ws->scratch_used = ws->coins.used = 0;
    ws->state.rejected = 0;
#ifdef ENGINE_MULTIPLIES
    engine_ring(RING_N, RING_Q);
#endif
}

OPERATION int ops_end(workspace *ws) {
    int result = 0;
#ifdef ENGINE_MULTIPLIES
    result = -(ENGINE_STATUS_CAUSE(engine_wipe()) != ENGINE_CAUSE_NONE);
#endif
    wipe_words(&ws->state, sizeof ws->state);
    wipe_words(ws->polys, ws->polys_used * sizeof ws->polys[0]);
    wipe_words(ws->scratch, ws->scratch_used);
    coins_wipe(&ws->coins);
    wipe_stack(STACK_WIPE_BYTES);
    return result;
}

OPERATION poly poly_new(workspace *ws) {
    if (ws->polys_used == OPS_POLYS) {
        __builtin_trap();
    }
    return ws->polys[ws->polys_used++];
}

OPERATION const uint8_t *coins_take(workspace *ws, size_t length) {
    return coins_draw(&ws->coins, length);
}

OPERATION void poly_unpack(poly d, const uint8_t *in, size_t length, unsigned width, size_t count) {
    soft_unpack(d, RING_N, in, length, width, count);
}

OPERATION void poly_unpack_trits(poly d, const uint8_t *in, size_t count) {
    soft_unpack_trits(d, RING_N, in, count);
}

OPERATION void poly_sample_mod3(poly d, const uint8_t *in, size_t count) {
    soft_sample_mod3(d, RING_N, in, count);
}

OPERATION void poly_sample_fixed(workspace *ws, poly d, const uint8_t *in, size_t count,
                                 size_t plus, size_t minus) {
    soft_sample_fixed(d, RING_N, in, count, plus, minus, scratch(ws, SOFT_SAMPLE_SCRATCH(RING_N)));
}

OPERATION void poly_pack(uint8_t *out, poly a, unsigned width, size_t count) {
    soft_pack(out, a, width, count);
}

OPERATION void poly_pack_trits(uint8_t *out, poly a, size_t count) {
    soft_pack_trits(out, a, count);
}

#ifdef ENGINE_MULTIPLIES
/* Operands cross as they lie in RAM: packing them would cost the CPU more than it saves. */
OPERATION void poly_mul(workspace *ws, poly d, poly a, poly b, modulus m) {
    enum { D, A, B, BYTES = 2 * RING_N };
    (void)ws;
    engine_load(A, ENGINE_FORMAT_BITS, 16, ENGINE_PORT_CPU, RING_N, BYTES);
    link_send((const uint8_t *)a, BYTES);
    engine_load(B, ENGINE_FORMAT_BITS, 16, ENGINE_PORT_CPU, RING_N, BYTES);
    link_send((const uint8_t *)b, BYTES);
    engine_multiply(D, A, B, m);
    engine_store(D, ENGINE_FORMAT_BITS, 16, ENGINE_PORT_CPU, RING_N, BYTES);
    link_receive((uint8_t *)d, BYTES);
}
#else
OPERATION void poly_mul(workspace *ws, poly d, poly a, poly b, modulus m) {
    soft_mul(d, a, b, RING_N, modulus_value(m), scratch(ws, PRODUCT_SCRATCH));
}
#endif

OPERATION void poly_invert(workspace *ws, poly d, poly a, modulus m) {
    soft_invert(d, a, RING_N, modulus_value(m), scratch(ws, SOFT_INVERT_SCRATCH(RING_N)));
}

OPERATION void poly_scale(poly d, int16_t k, poly a, modulus m) {
    soft_scale(d, a, k, RING_N, modulus_value(m));
}

OPERATION void poly_scale_add(poly d, int16_t k, poly a, poly b, modulus m) {
    soft_scale_add(d, a, k, b, RING_N, modulus_value(m));
}

OPERATION void poly_mod_phi(poly d, poly a, modulus m) {
    soft_mod_phi(d, a, RING_N, modulus_value(m));
}

OPERATION void poly_balance(poly a) { soft_balance(a, RING_N, RING_Q); }

OPERATION void poly_mul_x_minus_1(poly d, poly a) { soft_mul_x_minus_1(d, a, RING_N, RING_Q); }

OPERATION void poly_div_x_minus_1(poly d, poly a) { soft_div_x_minus_1(d, a, RING_N); }

OPERATION void poly_correlate_plus(poly a) { soft_correlate_plus(a, RING_N); }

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

#ifdef OFFLOAD_HASH
#include "ops/engine_hash.h"
#else
OPERATION void hash_begin(workspace *ws, unsigned function) {
    static const uint8_t rates[] = ENGINE_SPONGE_RATES, paddings[] = ENGINE_SPONGE_PADDINGS;
    soft_sponge_init(&ws->state.sponge, rates[function], paddings[function]);
}

OPERATION void hash_absorb(workspace *ws, const uint8_t *in, size_t length) {
    soft_sponge_absorb(&ws->state.sponge, in, length);
}

OPERATION void hash_squeeze(workspace *ws, uint8_t *out, size_t length) {
    soft_sponge_squeeze(&ws->state.sponge, out, length);
}
#endif

OPERATION void hash_absorb_trits(workspace *ws, poly a, size_t count) {
    uint8_t *packed = scratch(ws, TRIT_BYTES(count));
    soft_pack_trits(packed, a, count);
    hash_absorb(ws, packed, TRIT_BYTES(count));
}

OPERATION secret hash_squeeze_secret(workspace *ws, size_t length) {
    if (ws->secrets_used == OPS_SECRETS) {
        __builtin_trap();
    }
    const secret bytes = ws->state.secrets[ws->secrets_used++];
    hash_squeeze(ws, bytes, length);
    return bytes;
}

OPERATION void secret_output(workspace *ws, uint8_t *out, secret accepted, secret rejected,
                             size_t length) {
    soft_select(out, accepted, rejected, ws->state.rejected, length);
}
