/* Round 3's hashes: the first half of SHA-512, with a leading byte that tells their uses apart. */
#pragma once

#include "common.h"

enum { FOR_REJECTION, FOR_SESSION, FOR_CONFIRMATION, FOR_INPUT, FOR_PUBLIC_KEY, FOR_SHORT };

OPERATION void hash_for(workspace *ws, unsigned use) {
    hash_begin(ws, ENGINE_HASH_SHA512);
    hash_absorb_number(ws, use, 1);
}

/* Begin the hash FOR_SESSION, or FOR_REJECTION if any check has failed. */
OPERATION void hash_for_verdict(workspace *ws) {
    hash_begin_secret(ws, ENGINE_HASH_SHA512, secret_verdict(ws), 1);
}

OPERATION void hash_public_key(workspace *ws, const uint8_t *pk) {
    hash_for(ws, FOR_PUBLIC_KEY);
    hash_absorb(ws, pk, CRYPTO_PUBLICKEYBYTES);
}

/* The session key's hash ends with the whole ciphertext. */
OPERATION void finish_session_key(workspace *ws, uint8_t *ss, const uint8_t *ct) {
    hash_absorb(ws, ct, CRYPTO_CIPHERTEXTBYTES);
    hash_squeeze(ws, ss, HASH_BYTES);
}
