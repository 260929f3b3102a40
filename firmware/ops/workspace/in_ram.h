/* The workspace in software and at the levels `mul` and `hash`: polynomials are arrays in it.
 * Part of ops.h. */
#pragma once

#include "call/state.h"
#include "ops/arithmetic/products/multiply_long.h"
#include "ops/common/poly.h"
#include "ops/hashing/aes_ctr.h"
#include "ops/hashing/mgf1.h"
#include "ops/hashing/sha2.h"
#include "ops/hashing/sponge.h"
#include "ops/prime/prime_kernels.h"
#include "ops/wipe.h"
#include "ops/workspace/coins.h"

#if defined(OFFLOAD_MUL) || defined(OFFLOAD_HASH)
#include "ops/engine/ring.h"
#include "ops/engine/transfers.h"
#include "ops/engine/waits.h"
#define ENGINE_MULTIPLIES
#define PRODUCT_SCRATCH 0
#elif RING_NTT || RING_LONG_PRIME || RING_MATRIX
#define PRODUCT_SCRATCH 0
#elif RING_PRIME
#define PRODUCT_SCRATCH SOFT_PRIME_MUL_SCRATCH(RING_N)
#else
#define PRODUCT_SCRATCH (RING_N > SOFT_MAX_N ? SOFT_LONG_SCRATCH(RING_N) : SOFT_MUL_SCRATCH(RING_N))
_Static_assert(RING_Q <= SOFT_MUL_MAX_MODULUS, "the software product loses too many bits");
#endif
_Static_assert(RING_MATRIX || RING_N <= (RING_PRIME || RING_NTT ? SOFT_MAX_N : SOFT_LONG_MAX_N),
               "the ring is too large for the software kernels");

/* The kernels keep large temporaries in the workspace, so their frames fit in this. */
#define STACK_WIPE_BYTES 1024

#define LARGER(a, b) ((a) > (b) ? (a) : (b))
/* NTRU Prime's sampler also keeps its random words in the scratch space. */
#define SAMPLE_SCRATCH (SOFT_SAMPLE_SCRATCH(RING_N) + (RING_PRIME ? 4 * RING_N : 0))
#define INVERT_SCRATCH                                                                             \
    (RING_PRIME ? SOFT_PRIME_INVERT_SCRATCH(RING_N) : SOFT_INVERT_SCRATCH(RING_N))
#if RING_NTT
/* An array has room for a sampler to overrun. The scratch space holds one array and its bytes. */
#define POLY_ENTRIES (RING_N + 8)
#define SCRATCH_BYTES (2 * POLY_ENTRIES + 2 * RING_N)
#elif RING_LONG_PRIME
/* An array holds 32-bit coefficients or a whole challenge. The scratch space holds one array and a
 * table of rotations. */
#define POLY_ENTRIES (2 * RING_N + 80)
#define SCRATCH_BYTES (2 * POLY_ENTRIES + 9 * RING_N)
#elif RING_NEGACYCLIC && defined(ENGINE_MULTIPLIES)
#define POLY_ENTRIES RING_N
#define SCRATCH_BYTES (2 * RING_N)
#elif RING_NEGACYCLIC
/* An array also holds its transform, of 32-bit entries. The scratch space holds a schoolbook
 * product. */
#define POLY_ENTRIES (3 * RING_N)
#define SCRATCH_BYTES (8 * RING_N)
#elif RING_MATRIX
/* The scratch space holds two rows. */
#define POLY_ENTRIES RING_N
#define SCRATCH_BYTES (4 * RING_MATRIX)
#else
#define POLY_ENTRIES SOFT_PADDED(RING_N)
#define SCRATCH_BYTES LARGER(PRODUCT_SCRATCH, LARGER(SAMPLE_SCRATCH, INVERT_SCRATCH))
#endif
#ifdef ENGINE_MULTIPLIES
#define ARRAYS OPS_POLYS
#else
#define ARRAYS (OPS_POLYS + OPS_SPECTRA)
#endif

/* Only the hashes in OPS_HASHES take room, because every call wipes all of it. */
typedef union {
#if OPS_HASHES & USES_KECCAK
    soft_sponge sponge;
#endif
#if OPS_HASHES & USES_SHA512
    soft_sha512 sha512;
#endif
#if OPS_HASHES & USES_SHA256
    soft_sha256 sha256;
#endif
#if OPS_HASHES & USES_AES
    soft_aes_ctr aes;
#endif
#if OPS_HASHES & USES_MGF1
    soft_mgf1 mgf1;
#endif
} hash_context;

struct workspace {
    size_t polys_used, secrets_used, scratch_used, coins_used;
#if (RING_NTT || RING_LONG_PRIME) && defined(ENGINE_MULTIPLIES)
    uint8_t spectra_used;
#endif
    unsigned running_hash; /* a USES_ bit */
    /* These are secret whatever the call did, and are wiped together. */
    struct {
        uint32_t rejected;
        uint8_t secrets[OPS_SECRETS][OPS_LONGEST_SECRET];
#ifndef OFFLOAD_HASH
        hash_context hash;
#endif
#if RING_MATRIX && !defined(ENGINE_MULTIPLIES)
        _Alignas(4) int16_t panel[8 * RING_MATRIX], tall[8 * RING_N];
#endif
    } state;
    _Alignas(4) int16_t polys[ARRAYS][POLY_ENTRIES];
    uint32_t scratch[(LARGER(SCRATCH_BYTES, OPS_SCRATCH) + 3) / 4];
    coin_buffer coins;
};

OPERATION uint32_t modulus_value(reduction m) {
    return m == MOD_Q ? RING_Q : m == MOD_3 ? 3 : m == MOD_2 ? 2 : 1 << 16;
}

OPERATION void *scratch(workspace *ws, size_t bytes) {
    ws->scratch_used = LARGER(ws->scratch_used, bytes);
    return ws->scratch;
}

OPERATION void ops_begin(workspace *ws) {
    ws->polys_used = ws->secrets_used = ws->scratch_used = ws->coins_used = 0;
    ws->state.rejected = 0;
#if (RING_NTT || RING_LONG_PRIME) && defined(ENGINE_MULTIPLIES)
    ws->spectra_used = 0;
#endif
#ifdef ENGINE_MULTIPLIES
    ring_whole();
#endif
}

OPERATION int ops_end(workspace *ws) {
    bool refused = false;
#ifdef ENGINE_MULTIPLIES
    refused = ENGINE_STATUS_CAUSE(engine_wipe()) != ENGINE_CAUSE_NONE;
#endif
    call_body_ends(refused, STACK_WIPE_BYTES + WIPE_STACK_FRAME_BYTES);
    wipe_words(&ws->state, sizeof ws->state);
    wipe_words(ws->polys, ws->polys_used * sizeof ws->polys[0]);
    wipe_words(ws->scratch, ws->scratch_used);
    coins_wipe(&ws->coins, ws->coins_used);
    wipe_stack(STACK_WIPE_BYTES);
    wipe_stack_top();
    return -refused;
}

OPERATION void ops_only_public_bytes_follow(workspace *ws) { (void)ws; }

OPERATION void ops_await_transfers(void) {}

OPERATION void ops_make_room(void) {
#ifdef ENGINE_MULTIPLIES
    await_room();
#endif
}

OPERATION poly poly_new(workspace *ws) {
    if (ws->polys_used == ARRAYS) {
        __builtin_trap();
    }
    return ws->polys[ws->polys_used++];
}

OPERATION secret secret_new(workspace *ws) {
    if (ws->secrets_used == OPS_SECRETS) {
        __builtin_trap();
    }
    return ws->state.secrets[ws->secrets_used++];
}

OPERATION const uint8_t *coins_take(workspace *ws, size_t length) {
    return coins_draw(&ws->coins, &ws->coins_used, length);
}

OPERATION const soft_prime *prime_modulus(void) {
    static const soft_prime q = SOFT_PRIME(RING_Q);
    return &q;
}
