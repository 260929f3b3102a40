#include "random/random.h"

static struct {
    const uint8_t *next;
    size_t left;
} supply;

void random_supply(const uint8_t *bytes, size_t length) {
    supply.next = bytes;
    supply.left = length;
}

const uint8_t *random_take_supplied(size_t length) {
    if (supply.left < length) {
        supply.left = 0;
        return NULL;
    }
    const uint8_t *bytes = supply.next;
    supply.next += length;
    supply.left -= length;
    return bytes;
}
