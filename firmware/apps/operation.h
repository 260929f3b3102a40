/* Measured calls of a scheme's public functions, as every benchmark and every board makes them.
 *
 * The tables come from the descriptions in firmware/kinds/. The generated operation_tables.h has
 * each scheme's operations, and buffer_names.h numbers each kind's buffers. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "buffer_names.h"

/* Every kind's first buffer is the seed of a known-answer record. */
#define SEED_BUFFER 0

/* An operation returns this when its buffer of coins has no room for another retry. */
#define OPERATION_OUT_OF_COINS (-3)

/* For an input, `length` is that of its contents. For an output or for coins that are still to be
 * drawn, it is the room. A runner shortens an output whose length varies. */
typedef struct {
    uint8_t *bytes;
    size_t length;
} buffer;

typedef enum {
    COINS_GIVEN,     /* they are in the operation's buffer already */
    COINS_FRESH,     /* they come from randombytes */
    COINS_OF_RECORD, /* the same, and randombytes reads the known-answer generator */
} coin_source;

typedef struct {
    int32_t status;
    uint32_t cycles;
    uint32_t random_cycles;
    uint32_t retries; /* the measured calls that came first, and ran out of coins */
} operation_result;

typedef void (*any_function)(void);
typedef struct operation operation;
typedef operation_result operation_runner(const operation *op, buffer *buffers, coin_source source);

struct operation {
    operation_runner *run;
    any_function function;
    /* NULL, or the lengths of its requests to randombytes, ending with 0. */
    const uint16_t *draws;
    /* NULL, or the scheme's own share of making the coins: `prepare` in schemes/kem.h. */
    void (*prepare)(unsigned number);
    uint8_t number;       /* among its kind's operations */
    uint8_t redraws;      /* how many of the first requests a retry repeats */
    uint8_t coins;        /* the buffer of its coins */
    uint8_t arguments[3]; /* the first of its buffers: outputs, and then inputs */
};

typedef struct {
    any_function function;
    const void *arguments[3];
} measured_call;

/* Supply the operation's coins, outside the count, and then measure the call. */
operation_result operation_measure(const operation *op, buffer *buffers, coin_source source,
                                   const measured_call *call);

/* The runner of a public function whose only arguments are up to three buffers. */
operation_runner run_directly;
