/* The bytes that random_supply was given, which are one more input of a call. */
#pragma once

#include "call/guard.h"

extern struct random_supply_state {
    const uint8_t *next;
    size_t left;
    bool fell_short;
} random_supply_state;

CALL_INLINE call_buffer random_supplied(void) {
    return (call_buffer){(void *)random_supply_state.next, random_supply_state.left};
}
