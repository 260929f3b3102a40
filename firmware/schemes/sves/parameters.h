/* NTRUEncrypt SVES in the terms of ops.h. family.py defines the SVES_ values. */
#pragma once

#define RING_N SVES_N
#define RING_Q 2048
#define LOG_Q 11

#define OPS_POLYS 5
#define OPS_SECRETS 1
#define OPS_COINS (2 * SVES_SALT_BYTES)
#define OPS_HASHES USES_MGF1
/* OPS_RUNS_AHEAD is left off. The CPU needs each result before it can go on, so running ahead would
 * hide nothing, and its bookkeeping would cost about 500 cycles. */
/* Software needs room for g's candidates, packed and unpacked, and for two bits a position. */
#define OPS_SCRATCH (4 * SVES_G_CANDIDATES + RING_N / 4 + 64)

#define PACKED_BYTES ((RING_N * LOG_Q + 7) / 8)
#define SPARE_BITS (8 * PACKED_BYTES - RING_N * LOG_Q)

/* A key is a tag, the length of the parameter set's OID, that OID, h, and in a secret key F. */
enum { PUBLIC_KEY_TAG = 1, SECRET_KEY_TAG = 2, OID_BYTES = 3 };
enum { KEY_OID = 2, KEY_H = KEY_OID + OID_BYTES, KEY_F = KEY_H + PACKED_BYTES };

/* What is embedded: the salt b, the message's length in a byte, the message, and zeros. */
enum { PADDED_LENGTH = SVES_SALT_BYTES, PADDED_MESSAGE };
enum { PADDED_BYTES = PADDED_MESSAGE + CRYPTO_MAX_MESSAGEBYTES };
/* wipe_words erases whole words. */
enum { PADDED_ROOM = (PADDED_BYTES + 3) / 4 * 4 };
