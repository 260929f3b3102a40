#include <stdint.h>

int toy_mask(uint8_t *masked, const uint8_t *block, const uint8_t *key) {
    for (unsigned i = 0; i < 50; i++) {
        masked[i] = block[i] ^ key[i % 8];
    }
    return 0;
}
