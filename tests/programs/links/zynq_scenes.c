/* Small programs for the Zynq. The test writes `scene` and `argument` before reset. */
#include <stdio.h>

#include "engine.h"
#include "links/zynq/channel.h"
#include "platforms/platform.h"

enum {
    ROUND_TRIP,
    REGISTERS,
    ABORT,
    SPEEDS,
    SYNC,
    FORMATS,
    OVERFLOW,
    STORE,
    JUMP,
    TRAP,
    SPIN,
    STACK
};

__attribute__((section(".mailbox"), used)) volatile uint32_t scene;
__attribute__((section(".mailbox"), used)) volatile uint64_t argument[2];

static _Alignas(CACHE_LINE) uint8_t buffer[2048];

static void open_transfer(bool receives, size_t length) {
    engine_ring(1024, 1 << 16);
    if (receives) {
        engine_store(0, ENGINE_FORMAT_BITS, 16, ENGINE_PORT_CPU, length / 2, length);
    } else {
        engine_load(0, ENGINE_FORMAT_BITS, 16, ENGINE_PORT_CPU, length / 2, length);
    }
}

static void round_trip(uint8_t *from, uint8_t *to) {
    open_transfer(false, sizeof buffer);
    dma_send(from ? from : buffer, sizeof buffer);
    open_transfer(true, sizeof buffer);
    dma_receive(to ? to : buffer, sizeof buffer);
}

/* The offsets are typed out from PG021, so that they check the generated header too. */
static void show(const char *moment) {
    const uintptr_t dma = 0xA0002000;
    printf("%s %#x %#x %#x %#x\n", moment, REGISTER(dma), REGISTER(dma + 0x04),
           REGISTER(dma + 0x30), REGISTER(dma + 0x34));
}

static void registers(void) {
    const uintptr_t dma = 0xA0002000;
    channels_reset();
    show("reset");
    REGISTER(dma + 0x28) = 8;
    show("halted");
    driver_start();
    REGISTER(dma + 0x28) = 0;
    show("running");
    round_trip(NULL, NULL);
    show("done");
    printf("%d %u %u\n",
           REGISTER(dma + 0x18) == (uintptr_t)buffer && REGISTER(dma + 0x48) == (uintptr_t)buffer,
           REGISTER(dma + 0x28), REGISTER(dma + 0x58));
    REGISTER(dma + 0x04) = 1 << 12;
    REGISTER(dma + 0x30) = 0;
    show("acknowledged");
    REGISTER(dma + 0x18) = 0x100;
    REGISTER(dma + 0x28) = 8;
    (void)REGISTER(dma + 0x04);
    REGISTER(dma) = 1;
    show("failed");
    channels_reset();
    show("reset");
}

/* Reset each channel in mid-transfer. The next transfers must be whole. */
static int abort_and_go_on(void) {
    for (unsigned receives = 0; receives < 2; receives++) {
        const uintptr_t channel = receives ? DMA_RECEIVE : DMA_SEND;
        open_transfer(receives, sizeof buffer);
        REGISTER(channel + DMA_ADDRESS) = (uintptr_t)buffer + 3;
        REGISTER(channel + DMA_LENGTH) = sizeof buffer - 8;
        for (unsigned i = 0; i < argument[0]; i++) {
            (void)REGISTER(TIMER_BUS_CYCLES);
        }
        channels_reset();
        engine_wipe();
        driver_start();
    }
    static uint8_t back[sizeof buffer];
    for (size_t i = 0; i < sizeof buffer; i++) {
        buffer[i] = i ^ i >> 8;
    }
    round_trip(buffer, back);
    return __builtin_memcmp(buffer, back, sizeof buffer) != 0;
}

/* The buffer is the lowest thing on the stack, so its first line may hold the driver's frame. */
__attribute__((noinline)) static int receive_onto_stack(size_t length) {
    uint8_t *const lowest = __builtin_alloca(length);
    open_transfer(true, length);
    dma_receive(lowest, length);
    return __builtin_memcmp(lowest, buffer, length) != 0;
}

static int receive_at_every_depth(void) {
    int wrong = 0;
    __builtin_memset(buffer, 0x77, sizeof buffer);
    round_trip(NULL, NULL);
    for (size_t length = 256; length < 256 + CACHE_LINE; length += 16) {
        wrong += receive_onto_stack(length);
    }
    return wrong;
}

static void send_by_driver(const uint8_t *bytes, size_t length) { link_send(bytes, length); }
static void receive_by_driver(uint8_t *bytes, size_t length) { link_receive(bytes, length); }

static void speeds(void) {
    typedef void (*any)(void);
    const any ways[] = {(any)copy_to_engine,   (any)dma_send,    (any)send_by_driver,
                        (any)copy_from_engine, (any)dma_receive, (any)receive_by_driver};
    for (size_t length = 4; length <= 64; length += 4) {
        for (unsigned way = 0; way < 6; way++) {
            uint32_t cycles;
            open_transfer(way >= 3, length);
            platform_measure(buffer, (void *)length, NULL, ways[way], &cycles);
            engine_sync();
        }
    }
}

static int recurse(volatile uint8_t *outer) {
    volatile uint8_t frame[5000];
    frame[0] = outer[0];
    return scene == OVERFLOW ? recurse(frame) + frame[0] : 0;
}

int main(void) {
    REGISTER(TIMER_PATIENCE) = 20000;
    switch (scene) {
    case ROUND_TRIP:
        round_trip((uint8_t *)argument[0], (uint8_t *)argument[1]);
        break;
    case REGISTERS:
        registers();
        break;
    case ABORT:
        return abort_and_go_on();
    case STACK:
        return receive_at_every_depth();
    case SPEEDS:
        speeds();
        break;
    case SYNC:
        for (;;) {
            engine_sync();
        }
    case FORMATS:
        printf("%ld %lx %zu %p %d %u\n", -(1l << 40), ~0ul, (size_t)1 << 33, (void *)(1ul << 36),
               -1, ~0u);
        break;
    case OVERFLOW:
        return recurse(buffer);
    case STORE:
        REGISTER(argument[0]) = 0;
        break;
    case JUMP:
        ((void (*)(void))argument[0])();
        break;
    case TRAP:
        __builtin_trap();
    case SPIN:
        for (;;) {
        }
    }
    return 0;
}
