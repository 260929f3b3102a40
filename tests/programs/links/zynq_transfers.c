/* Payload of awkward lengths at every offset, between canaries, with the cache dirty on both sides.
 * Both directions go through a hash, so one cannot hide a fault of the other. */
#include <stdio.h>
#include <string.h>

#include "engine.h"
#include "memory_map.h"

#define CANARY 0x5A
#define MARGIN 80
#define PAGE 4096

static _Alignas(PAGE) uint8_t in[DMA_LONGEST + 2 * PAGE], out[DMA_LONGEST + 2 * PAGE];

static uint32_t checksum(const uint8_t *bytes, size_t length) {
    uint32_t sum = 0;
    while (length--) {
        sum = sum * 31 + *bytes++;
    }
    return sum;
}

static void try(size_t length, size_t offset, bool by_dma) {
    for (size_t i = 0; i < length; i++) {
        in[offset + i] = i ^ i >> 8 ^ length;
    }
    memset(out + offset - MARGIN, CANARY, length + 2 * MARGIN);
    engine_hash_init(ENGINE_HASH_SHAKE128);
    engine_absorb(length);
    by_dma ? (void)dma_send(in + offset, length) : link_send(in + offset, length);
    engine_squeeze(length);
    by_dma ? (void)dma_receive(out + offset, length) : link_receive(out + offset, length);
    printf("%zu %zu %u\n", length, offset, checksum(out + offset - MARGIN, length + 2 * MARGIN));
}

int main(void) {
    static const uint16_t lengths[] = {63, 64, 65, 120, 127, 128, 129, 137, 255, 257, 1138};
    /* Around the end of a page, which is also that of a cache line and of a burst. */
    for (size_t offset = PAGE - 9; offset <= PAGE; offset++) {
        for (size_t length = 0; length <= 25; length++) {
            try(length, offset, true);
            try(length, offset, false);
        }
        for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
            try(lengths[i], offset, true);
        }
    }
    try(DMA_LONGEST, PAGE, true);
    try(DMA_LONGEST, PAGE - 1, true);
    return dma_send(in, DMA_LONGEST + 1) || dma_receive(out, DMA_LONGEST + 1);
}
