/* Measured calls of a scheme's API, as every benchmark and known-answer run makes them. */
#pragma once

#include <stdbool.h>

#include "schemes/kem.h"

/* Room for an operation's coins, with the retries that its scheme allows for. */
#define EXCHANGE_COIN_BYTES (KEM_MAX_COIN_BYTES + KEM_MAX_SPARE_COIN_BYTES)

typedef struct {
    uint8_t *pk, *sk, *ct, *ss, *decapsulated;
    uint8_t *coins[OPERATIONS];
    /* The bytes of each, or its room with `draw`, if that is more than the scheme's requests. */
    size_t coin_bytes[OPERATIONS];
} exchange_buffers;

/* Beside the statuses of the API: the buffer had no room for another retry. */
#define EXCHANGE_OUT_OF_COINS (-3)

typedef struct {
    int32_t status;
    uint32_t cycles;
    uint32_t random_cycles;
    uint32_t retries; /* measured calls that came first, and ran out of coins */
} exchange_result;

/* Run one operation. With `draw`, its coins first come from randombytes, outside the count;
 * otherwise they are in the buffer already. A key generation that retries is measured again from
 * the same state of the known-answer generator, with its first request repeated. */
exchange_result exchange_run(const kem_scheme *scheme, unsigned operation,
                             const exchange_buffers *buffers, bool draw);
