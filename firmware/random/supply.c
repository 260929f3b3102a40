#include "random/random.h"

static struct {
    const uint8_t *next;
    size_t left;
    bool fell_short;
} supply;

void random_supply(const uint8_t *bytes, size_t length) {
    supply.next = bytes;
    supply.left = length;
    supply.fell_short = false;
}

bool random_supply_fell_short(void) { return supply.fell_short; }

const uint8_t *random_take_supplied(size_t length) {
    if (supply.left < length) {
        supply.left = 0;
        supply.fell_short = true;
        return NULL;
    }
    const uint8_t *bytes = supply.next;
    supply.next += length;
    supply.left -= length;
    return bytes;
}
