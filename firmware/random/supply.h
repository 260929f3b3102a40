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
