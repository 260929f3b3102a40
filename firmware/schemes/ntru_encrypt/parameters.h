/* The parameters of the NTRUEncrypt KEM. family.py defines those that begin with NTRU_, of which
 * NTRU_D is the number of ones, and of minus ones, in F and in g. */
#pragma once

#define RING_N NTRU_N
#define LOG_Q 11
#define RING_Q (1 << LOG_Q)

#define PACKED_BYTES FIELD_BYTES(NTRU_N, LOG_Q)
#define SPARE_BITS (8 * PACKED_BYTES - NTRU_N * LOG_Q)
#define DIGEST_BYTES 64

/* m is the message's bits, zeros, the bits of its length in bytes, and random padding. */
#define MESSAGE_BITS (8 * NTRU_MESSAGE_BYTES)
#define PADDING_COUNT 167
#define PADDING_ONES 56
#define PADDING_AT (NTRU_N - PADDING_COUNT)
#define LENGTH_AT (PADDING_AT - 8)

/* Keys and ciphertexts start with NTRU_ID. The secret key goes on with F and the public key. */
#define SK_F 1
#define SK_PUBLIC_KEY (SK_F + TRIT_BYTES(NTRU_N))

#define OPS_POLYS 5
#define OPS_SECRETS 6
#define OPS_COINS 32
#define OPS_HASHES USES_SHA512
#define OPS_RUNS_AHEAD 1
