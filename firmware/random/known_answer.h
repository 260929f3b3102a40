/* randombytes from NIST's known-answer generator, unless the firmware defines its own. */
#pragma once

#include "random/drbg.h"
#include "random/random.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Until this is called, randombytes stops the firmware. */
void randombytes_init(const uint8_t seed[DRBG_SEED_BYTES]);

/* Its state, to save and restore. */
drbg *randombytes_generator(void);

#ifdef __cplusplus
}
#endif
