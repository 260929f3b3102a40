/* Measured calls of a scheme's API, as every benchmark and known-answer run makes them. */
#pragma once

#include <stdbool.h>

#include "schemes/kem.h"

enum { KEYGEN, ENCAPS, DECAPS, OPERATIONS };

typedef struct {
    uint8_t *pk, *sk, *ct, *ss, *decapsulated;
    uint8_t *coins[OPERATIONS];
} exchange_buffers;

typedef struct {
    int32_t status;
    uint32_t cycles;
    uint32_t random_cycles;
} exchange_result;

/* Run one operation. With `draw`, its coins first come from randombytes, outside the count;
 * otherwise they are in the buffer already. */
exchange_result exchange_run(const kem_scheme *scheme, unsigned operation,
                             const exchange_buffers *buffers, bool draw);
