/* The parameters of FIPS 203, section 8, and the layout of keys and ciphertexts.
 *
 * family.py defines the PKE_ macros. It also generates api.h with the sizes, and ring.h with n, q
 * and the roots of the NTT. Those two belong to one parameter set, so its source includes them
 * first.
 */
#pragma once

#define K PKE_K
#define ETA1 PKE_ETA1
#define ETA2 PKE_ETA2
#define DU PKE_DU
#define DV PKE_DV

/* Seeds, hashes, the message and the shared secret all have this length. */
#define SEED_BYTES 32

/* A hybrid's api.h has other sizes, so its source defines these three. */
#ifndef EK_BYTES
#define EK_BYTES CRYPTO_PUBLICKEYBYTES
#define DK_BYTES CRYPTO_SECRETKEYBYTES
#define C_BYTES CRYPTO_CIPHERTEXTBYTES
#endif

/* ek = ByteEncode(t) || rho */
#define EK_RHO (EK_BYTES - SEED_BYTES)
/* dk = ByteEncode(s) || ek || H(ek) || z */
#define DK_EK (K * SPECTRUM_BYTES)
#define DK_HASH (DK_EK + EK_BYTES)
#define DK_Z (DK_HASH + SEED_BYTES)
/* c = ByteEncode(Compress(u)) || ByteEncode(Compress(v)) */
#define U_BYTES FIELD_BYTES(RING_N, DU)
#define C_V (K * U_BYTES)

/* Key generation has the most spectra and decapsulation the most secrets. For k = 4, the latter
 * fills the engine's registers. */
#define OPS_POLYS 1
#define OPS_SPECTRA (3 * K)
#define OPS_SECRETS 5
#define OPS_HANDLES (2 * K + 7)
#define OPS_COINS (2 * SEED_BYTES)
#define OPS_RUNS_AHEAD 1
#include "ops/ops.h"

#include "ops/destination.h"

_Static_assert(DK_BYTES == DK_Z + SEED_BYTES && C_BYTES == C_V + FIELD_BYTES(RING_N, DV) &&
                   CRYPTO_BYTES == SEED_BYTES,
               "family.py and this layout disagree");
