/* HQC's sizes, and the layout of its keys and ciphertexts. family.py gives the HQC_ parameters. */
#pragma once

#include "api.h"

#define SEED_BYTES 32
#define SALT_BYTES 16
#define MESSAGE_BYTES HQC_K
#define KEY_BYTES CRYPTO_BYTES

#define BINARY_N HQC_N
#define BINARY_LIST (2 * HQC_W)
#define OPS_POLYS 4
#define OPS_SECRETS 5
#define OPS_COINS SEED_BYTES
#define OPS_RUNS_AHEAD 1
#include "ops/binary.h"

/* The code: HQC_N1 bytes that correct DELTA errors, each as COPIES blocks of Reed-Muller. */
#define DELTA ((HQC_N1 - HQC_K) / 2)
#define COPIES (HQC_N2 / 128)
#define CODE_BITS (HQC_N1 * HQC_N2)

/* pk = rho, s */
#define PK_S SEED_BYTES
/* sk = pk, kappa, sigma, seed */
#define SK_KAPPA CRYPTO_PUBLICKEYBYTES
#define SK_SIGMA (SK_KAPPA + SEED_BYTES)
#define SK_SEED (SK_SIGMA + MESSAGE_BYTES)
/* ct = u, v, salt */
#define CT_V BYTES_OF(HQC_N)
#define CT_SALT (CT_V + CODE_BITS / 8)

_Static_assert(CRYPTO_PUBLICKEYBYTES == PK_S + BYTES_OF(HQC_N) &&
                   CRYPTO_SECRETKEYBYTES == SK_SEED + SEED_BYTES &&
                   CRYPTO_CIPHERTEXTBYTES == CT_SALT + SALT_BYTES,
               "family.py and this layout disagree");
_Static_assert(HQC_W_R <= BINARY_LIST && HQC_N1 <= BINARY_LIST && MESSAGE_BYTES <= OPS_COINS,
               "the lists or the coins have too little room");

/* Each hash takes one of these bytes after its data. */
enum { DOMAIN_G = 0, DOMAIN_H = 1, DOMAIN_I = 2, DOMAIN_J = 3, DOMAIN_XOF = 1 };
