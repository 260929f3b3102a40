/* Where the schemes get their random bytes. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Fill `out` and return 0. Any other result makes the call that asked return KEMSOC_RANDOM_FAILED.
 * Define it, or seed the known-answer generator of known_answer.h. */
int randombytes(uint8_t *out, size_t length);

/* Have the next requests read these bytes in place, each byte once, before they turn to
 * randombytes. The bytes stay the caller's, who also erases them. */
void random_supply(const uint8_t *bytes, size_t length);

/* The next `length` supplied bytes, or NULL if too few are left. */
const uint8_t *random_take_supplied(size_t length);

/* Whether a request has found too few bytes since the last random_supply. */
bool random_supply_fell_short(void);

#ifdef __cplusplus
}
#endif

#ifdef KEMSOC_IN_CALL
#include "call/random.h"
#endif
