/* Random bytes for key generation and encapsulation. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* NIST's interface. Define it, or seed the known-answer generator of known_answer.h. */
void randombytes(uint8_t *out, size_t length);

/* Have the next requests read these bytes in place, each byte once, before they turn to
 * randombytes. The bytes stay the caller's, who also erases them. */
void random_supply(const uint8_t *bytes, size_t length);

/* The next `length` supplied bytes, or NULL if too few are left. */
const uint8_t *random_take_supplied(size_t length);

/* Whether a request has found too few bytes since the last random_supply. */
bool random_supply_fell_short(void);
