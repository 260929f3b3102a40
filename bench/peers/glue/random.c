/* The baselines draw the coins that were laid out beforehand, as our own schemes do. */
#include <string.h>

#include "random/random.h"

int PQCLEAN_randombytes(uint8_t *out, size_t length) {
    const uint8_t *supplied = random_take_supplied(length);
    if (!supplied) {
        return randombytes(out, length);
    }
    memcpy(out, supplied, length);
    return 0;
}
