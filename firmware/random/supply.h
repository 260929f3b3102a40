/* The bytes that random_supply was given, which a call must read before it overwrites them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

extern struct random_supply_state {
    const uint8_t *next;
    size_t left;
    bool fell_short;
} random_supply_state;

/* Take `length` bytes, which the caller knows to be there. */
static inline const uint8_t *random_supply_advance(size_t length) {
    const uint8_t *const bytes = random_supply_state.next;
    random_supply_state.next += length;
    random_supply_state.left -= length;
    return bytes;
}
