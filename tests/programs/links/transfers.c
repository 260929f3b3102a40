/* Payload of awkward lengths at every offset, between canaries. Both directions go through a
 * hash, so one cannot hide a fault of the other. */
#include <string.h>

#include "apps/mailbox.h"
#include "engine.h"

#ifdef ALWAYS_BY_MOVER
#include "links/dma.h"
#define link_send dma_send
#define link_receive dma_receive
#endif

#define LONGEST 65535
#define CANARY 0x5A

static _Alignas(4) uint8_t in[LONGEST + 8], out[LONGEST + 16];

/* The length, the offset and the checksum of each transfer. */
MAILBOX uint32_t rows[256][3], row_count;

static uint32_t checksum(const uint8_t *bytes, size_t length) {
    uint32_t sum = 0;
    while (length--) {
        sum = sum * 31 + *bytes++;
    }
    return sum;
}

static void try(size_t length, unsigned offset) {
    /* Reading the destination leaves it in the cache, where the mover makes it stale. */
    memset(out, CANARY, length + 16);
    (void)*(volatile uint8_t *)&out[4];
    (void)*(volatile uint8_t *)&out[length + 4];
    engine_hash_init(ENGINE_HASH_SHAKE128);
    engine_absorb(length);
    link_send(in + offset, length);
    engine_squeeze(length);
    link_receive(out + 4 + offset, length);
    uint32_t *row = rows[row_count++];
    row[0] = length;
    row[1] = offset;
    row[2] = checksum(out, length + 16);
}

int main(void) {
    static const uint16_t lengths[] = {60, 61, 63, 64, 65, 67, 68, 127, 128, 129, 131, 1138};
    for (size_t i = 0; i < sizeof in; i++) {
        in[i] = i ^ i >> 8;
    }
    for (unsigned offset = 0; offset < 4; offset++) {
        for (size_t length = 0; length <= 41; length++) {
            try(length, offset);
        }
        for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
            try(lengths[i], offset);
        }
#ifdef WITH_THE_LONGEST
        try(LONGEST, offset);
#endif
    }
    return 0;
}
