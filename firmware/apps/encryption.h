/* Measured calls of an encryption scheme's API: what exchange.h is for a KEM. */
#pragma once

#include "apps/exchange.h"
#include "schemes/encrypt.h"

enum { ENCRYPT = KEYGEN + 1, DECRYPT };

/* Room for the coins of every attempt that a scheme may make. */
#define ENCRYPTION_COIN_BYTES 1024

typedef struct {
    uint8_t *pk, *sk, *ct, *message, *decrypted, *coins;
    size_t coin_bytes; /* those that are given, or with `draw` their room */
    size_t message_bytes;
    unsigned long long ct_bytes, decrypted_bytes; /* outputs */
} encryption_buffers;

/* As exchange_run. With `draw`, a call that retries is measured again with one more attempt's
 * coins, so those of the accepted attempt are the last of `retries` + 1. */
exchange_result encryption_run(const encrypt_scheme *scheme, unsigned operation,
                               encryption_buffers *buffers, bool draw);

/* The same with `draw`, as in a known-answer record: the message is drawn before its salt. */
exchange_result encryption_run_record(const encrypt_scheme *scheme, unsigned operation,
                                      encryption_buffers *buffers);
