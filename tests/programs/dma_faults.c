/* Transfers that the DMA must refuse, a mismatch with the engine, and the need for the flush. */
#include <stdio.h>

#include "engine.h"
#include "links/dma.h"
#include "memory_map.h"

#define REGISTER(address) (*(volatile uint32_t *)(address))

static volatile uint32_t words[16];
extern uint8_t stack_top[];

/* Whether a cached word shows what was received into it. */
static int sees_new_data(int flush) {
    words[0] = 0;
    (void)words[0];
    engine_hash_init(ENGINE_HASH_SHAKE128);
    engine_squeeze(sizeof words);
    if (flush) {
        dma_receive((uint8_t *)words, sizeof words);
    } else {
        REGISTER(DMA_ADDRESS) = (uintptr_t)words;
        REGISTER(DMA_RECEIVE) = sizeof words;
        while (REGISTER(DMA_STATUS) == DMA_BUSY) {
        }
    }
    return words[0] != 0;
}

int main(void) {
    uint8_t *const buffer = (uint8_t *)words;
    uint8_t *const last_bytes = (uint8_t *)((uintptr_t)stack_top - 8);
    for (unsigned offset = 0; offset < 4; offset++) {
        printf("%d %d ", dma_send(buffer + offset, DMA_LONGEST + 1),
               dma_receive(buffer + offset, DMA_LONGEST + 1));
    }
    printf("%d %d\n", dma_send(last_bytes, 9), dma_receive((uint8_t *)RAM_BASE - 1, 4));
    /* A length with no address of its own. */
    dma_send(buffer, 0);
    REGISTER(DMA_RECEIVE) = sizeof words;
    while (REGISTER(DMA_STATUS) == DMA_BUSY) {
    }
    printf("%d %lu\n", REGISTER(DMA_STATUS) == DMA_REFUSED, engine_wipe());

    const int sent = dma_send(buffer, sizeof words);
    printf("%d %lu\n", sent, ENGINE_STATUS_CAUSE(engine_wipe()));
    const int received = dma_receive(buffer, sizeof words);
    printf("%d %lu\n", received, ENGINE_STATUS_CAUSE(engine_wipe()));

    const int without_flush = sees_new_data(0);
    printf("%d %d\n", without_flush, sees_new_data(1));
    return 0;
}
