/* Buffers that the mover must refuse, and the two ways in which it could disagree with the CPU. */
#include <stdio.h>
#include <string.h>

#include "engine.h"
#include "links/dma.h"
#include "memory_map.h"
#include "platforms/platform.h"

#define CANARY 0x5A

static volatile uint32_t words[16];
extern uint8_t stack_top[];

static uint32_t sum_of(const volatile uint8_t *bytes, size_t length) {
    uint32_t sum = 0;
    while (length--) {
        sum = sum * 31 + *bytes++;
    }
    return sum;
}

/* The bytes that a refused buffer could have reached. */
static uint32_t watched(void) {
    platform_flush_data_cache();
    return sum_of((volatile uint8_t *)words, sizeof words) + sum_of((uint8_t *)RAM_BASE, 16) +
           sum_of((uint8_t *)((uintptr_t)stack_top - 8), 8);
}

/* Offer `size` bytes to a transfer of `length`, in each direction. */
static void offer(uintptr_t address, size_t size, size_t length) {
    const uint32_t before = watched();
    engine_hash_init(ENGINE_HASH_SHAKE128);
    engine_absorb(length);
    const int sent = dma_send((uint8_t *)address, size);
    const uint32_t send_cause = ENGINE_STATUS_CAUSE(engine_wipe());
    engine_hash_init(ENGINE_HASH_SHAKE128);
    engine_squeeze(length);
    const int received = dma_receive((uint8_t *)address, size);
    /* A good buffer must not take the refused one's place. */
    dma_receive((uint8_t *)words, length);
    const uint32_t receive_cause = ENGINE_STATUS_CAUSE(engine_wipe());
    printf("%d %d %lu %lu %d\n", sent, received, send_cause, receive_cause, watched() != before);
}

/* Whether a cached word shows what was received into it. */
static int sees_new_data(int flush) {
    words[0] = 0;
    (void)words[0];
    engine_hash_init(ENGINE_HASH_SHAKE128);
    engine_squeeze(sizeof words);
    mover_start_receive((uint8_t *)words, sizeof words);
    flush ? mover_await_receives() : mover_await_sends();
    return words[0] != 0;
}

/* How often a send misses a store that came just before it, behind a slow one to a peripheral. */
static int missed_stores(void) {
    int missed = 0;
    engine_ring(2, 1 << 16);
    for (uint32_t value = 1; value <= 16; value++) {
        engine_load(0, ENGINE_FORMAT_BITS, 16, ENGINE_PORT_CPU, 2, 4);
        *(volatile uint32_t *)TIMER0_BASE = 0;
        words[1] = words[2] = words[0] = value;
        mover_start_send((uint8_t *)words, 4);
        engine_store(0, ENGINE_FORMAT_BITS, 16, ENGINE_PORT_CPU, 2, 4);
        missed += engine_get() != value;
    }
    return missed;
}

int main(void) {
    const uintptr_t buffer = (uintptr_t)words;
#ifdef LEAVE_A_REFUSAL
    engine_hash_init(ENGINE_HASH_SHAKE128);
    engine_absorb(8);
    link_send((uint8_t *)0x1000, 8);
    return 0;
#endif
    memset((void *)words, CANARY, sizeof words);
    offer((uintptr_t)stack_top - 8, 9, 9);
    offer(RAM_BASE - 1, 4, 4);
    offer(0, 8, 8);
    offer(UART_BASE, 4, 4);
    offer(-4, 8, 8);
    offer(buffer, 17, 16);
    offer(buffer, 15, 16);
    offer(buffer, 0x10000 + 16, 16);
    offer(buffer, -buffer + RAM_BASE, 16);

    link_send((uint8_t *)words, sizeof words);
    printf("%lu ", ENGINE_STATUS_CAUSE(engine_wipe()));
    dma_receive((uint8_t *)words, sizeof words);
    printf("%lu\n", ENGINE_STATUS_CAUSE(engine_wipe()));

    const int without_flush = sees_new_data(0);
    printf("%d %d\n", without_flush, sees_new_data(1));
    printf("%d\n", missed_stores());
    return 0;
}
