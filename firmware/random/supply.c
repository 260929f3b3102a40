#include "random/supply.h"

#include "random/random.h"

struct random_supply_state random_supply_state;

void random_supply(const uint8_t *bytes, size_t length) {
    random_supply_state = (struct random_supply_state){.next = bytes, .left = length};
}

bool random_supply_fell_short(void) { return random_supply_state.fell_short; }

const uint8_t *random_take_supplied(size_t length) {
    struct random_supply_state *const supply = &random_supply_state;
    if (supply->left < length) {
        supply->left = 0;
        supply->fell_short = true;
        return NULL;
    }
    return random_supply_advance(length);
}
