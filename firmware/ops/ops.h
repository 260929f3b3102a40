/* The operations that schemes are written in.
 *
 * A scheme defines, before including this file:
 *   RING_N, RING_Q   the ring Z_q[x]/(x^n - 1), with q a power of two
 *   OPS_POLYS        the most polynomials that one call makes
 *   OPS_COINS        the most random bytes that it takes at once
 * and, where the default does not suit it:
 *   RING_PRIME       1 for the ring Z_q[x]/(x^n - x - 1), with q an odd prime
 *   RING_NTT         1 for the ring Z_q[x]/(x^n + 1) of ntt.h, which also needs OPS_SPECTRA
 *   RING_LONG_PRIME  1 for the ring of long_prime.h, whose own macros take the place of OPS_POLYS
 *   RING_NEGACYCLIC  1 for the ring Z_q[x]/(x^n + 1) of negacyclic.h, with q a power of two
 *   RING_MATRIX      the side of the plain matrices of matrix.h, which take the place of a ring
 *   OPS_SECRETS      the most secrets that one call makes (2)
 *   OPS_HANDLES      the most handles of all kinds in one call, if less than the sum of the maxima
 *   OPS_HASHES       the USES_ bits of its hash functions (USES_KECCAK)
 *   OPS_FITTED       1 for software codecs that are compiled for each of its widths
 *   OPS_SCRATCH      the bytes of scratch space that it needs, if the ring's kernels need fewer
 *   OPS_RUNS_AHEAD   1 to let the CPU run ahead of its transfers; see ops_await_transfers
 *
 * Coefficients are signed 16-bit numbers. Results are centred: in [-q/2, q/2) for MOD_Q, and
 * "ternary" (-1, 0 or 1) for MOD_3. A result may replace an operand, except in products and
 * inversions. Phi is 1 + x + ... + x^(n-1). Byte buffers may have any alignment.
 *
 * Nothing here takes a time or touches an address that depends on data. Each topic has a header
 * that declares its operations, and a folder of the same name. There, in_engine.h implements them
 * for the level `full`, and in_ram.h for the other levels, with the software kernels beside it.
 * Some topics also have engine_staged.h, which takes operands to the engine and back at `mul` and
 * `hash`, and engine_unit.h, which has the commands that those levels share with `full`.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "engine_constants.h"

/* Operations are always inlined. The caches start cold, so every line of code costs time. */
#define OPERATION __attribute__((always_inline)) static inline

#define USES_KECCAK 1
#define USES_SHA512 2
#define USES_SHA256 4
#define USES_AES 8
#define USES_MGF1 64 /* with SHA-1 or SHA-256 */

#ifndef RING_PRIME
#define RING_PRIME 0
#endif
#ifndef RING_NEGACYCLIC
#define RING_NEGACYCLIC 0
#endif
#ifndef RING_NTT
#define RING_NTT 0
#define OPS_SPECTRA 0
#endif
#ifndef RING_LONG_PRIME
#define RING_LONG_PRIME 0
#elif defined(OFFLOAD_FULL)
#define OPS_POLYS (OPS_LONG_POLYS + OPS_LONG_SPECTRA + OPS_FACTORS)
#elif defined(OFFLOAD_HASH) || defined(OFFLOAD_MUL)
#define OPS_POLYS (OPS_LONG_POLYS + OPS_SHARED_POLYS)
#else
/* In software, one array holds all factors. */
#define OPS_POLYS (OPS_LONG_POLYS + OPS_LONG_SPECTRA + 1)
#endif
#ifndef RING_MATRIX
#define RING_MATRIX 0
#endif
#ifndef OPS_SECRETS
#define OPS_SECRETS 2
#endif
#ifndef OPS_HANDLES
#define OPS_HANDLES (OPS_POLYS + OPS_SPECTRA + OPS_SECRETS)
#endif
#ifndef OPS_HASHES
#define OPS_HASHES USES_KECCAK
#endif
#ifndef OPS_FITTED
#define OPS_FITTED 0
#endif
#ifndef OPS_SCRATCH
#define OPS_SCRATCH 0
#endif
#ifndef OPS_RUNS_AHEAD
#define OPS_RUNS_AHEAD 0
#endif
#define OPS_LONGEST_SECRET 64

#define TRIT_BYTES(count) (((count) + 4) / 5)
#define FIELD_BYTES(count, width) (((count) * (width) + 7) / 8)

/* All that one API call owns. It lives on the caller's stack. */
typedef struct workspace workspace;

/* Handles: an engine register at the level `full`, an array in the workspace otherwise. A secret
 * is a string of an even number of bytes, from 4 to OPS_LONGEST_SECRET, that stays inside. */
#ifdef OFFLOAD_FULL
typedef uint8_t poly;
typedef uint8_t secret;
#else
typedef int16_t *poly;
typedef uint8_t *secret;
#endif

#if defined(OFFLOAD_FULL) || defined(OFFLOAD_HASH) || defined(OFFLOAD_MUL)
typedef uint8_t spectrum;
#else
typedef int16_t *spectrum;
#endif

typedef enum {
    MOD_Q = ENGINE_MODULUS_Q, /* under RING_PRIME, only in products and inversions */
    MOD_3 = ENGINE_MODULUS_THREE,
    MOD_2 = ENGINE_MODULUS_TWO,     /* poly_invert only */
    MOD_WORD = ENGINE_MODULUS_WORD, /* 2^16; not in products or inversions */
} reduction;

/* Every API function starts with ops_begin and returns ops_end, which erases all secrets in the
 * engine and on the stack. It gives 0, or -1 if the engine refused a command. */
OPERATION void ops_begin(workspace *ws);
OPERATION int ops_end(workspace *ws);
/* Say that no secret will cross the link before ops_end. Part of its erasing is then done at once,
 * which costs nothing if the engine is busy. */
OPERATION void ops_only_public_bytes_follow(workspace *ws);
/* Under OPS_RUNS_AHEAD at the level `full`, an operation only starts its transfer. Its input bytes
 * must stay unchanged, and the CPU must not touch its output bytes, until this or ops_end.
 * Transfers stay in order, so one may read what an earlier one wrote. Without OPS_RUNS_AHEAD, every
 * operation is complete when it returns. */
OPERATION void ops_await_transfers(void);
/* Wait in short steps until the engine's queue has room for 16 commands. An operation calls this
 * before a long command, so that the CPU never blocks behind one and holds off interrupts. */
OPERATION void ops_make_room(void);
/* If OPS_COINS exceeds 128, make all handles right after ops_begin. The compiler then knows them,
 * and need not build each command's operands at run time. */
OPERATION poly poly_new(workspace *ws);
OPERATION secret secret_new(workspace *ws);

/* One request for random bytes. They stay valid until the next request. */
OPERATION const uint8_t *coins_take(workspace *ws, size_t length);

#ifdef OFFLOAD_FULL
#include "ops/workspace/in_engine.h"
#else
#include "ops/workspace/in_ram.h"
#endif

/* Each topic builds on those before it. */
#include "ops/arithmetic.h"
#include "ops/codec.h"
#include "ops/hashing.h"
#include "ops/verdict.h"
#if RING_PRIME
#include "ops/prime.h"
#elif RING_NTT
#include "ops/ntt.h"
#elif RING_LONG_PRIME
#include "ops/long_prime.h"
#elif RING_NEGACYCLIC
#include "ops/negacyclic.h"
#elif RING_MATRIX
#include "ops/matrix.h"
#else
#include "ops/cyclic.h"
#endif
