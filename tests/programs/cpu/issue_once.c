/* Numbered commands amid everything that stalls or flushes the pipeline. */
#include <stdio.h>

#include "engine.h"
#include "memory_map.h"
#include "platforms/platform.h"

#define ROUNDS 600
#define TIMER ((volatile uint32_t *)TIMER0_BASE)
enum { LOAD, RELOAD, ENABLE, UPDATE, VALUE, STATUS, PENDING, EVENTS };

static volatile uint32_t interrupts, traps;
static volatile uint32_t far_apart[4096];

__attribute__((interrupt("machine"), aligned(4))) static void handler(void) {
    int32_t cause;
    __asm__ volatile("csrr %0, mcause" : "=r"(cause));
    if (cause < 0) {
        TIMER[PENDING] = 1;
        interrupts++;
    } else {
        __asm__ volatile("csrr t0, mepc\n addi t0, t0, 4\n csrw mepc, t0" ::: "t0");
        traps++;
    }
}

/* `before`, then status (8) or sync (16), which ignore rs1 and so can carry a serial number. */
#define NUMBERED(before, funct7, ...)                                                              \
    __asm__ volatile(before "\n .insn r 0x0B, 0, " #funct7 ", t1, %0, x0"                          \
                     :                                                                             \
                     : "r"(++serial), "r"(__VA_ARGS__)                                             \
                     : "t1", "t2", "memory")

int main(void) {
    __asm__ volatile("csrw mtvec, %0" : : "r"(handler));
    TIMER[RELOAD] = 211;
    TIMER[EVENTS] = 1;
    TIMER[ENABLE] = 1;
    platform_set_interrupt_mask(1 << TIMER0_INTERRUPT);
    __asm__ volatile("csrs mie, %0\n csrs mstatus, 8" : : "r"(0x800));

    uint32_t serial = 0, noise = 1;
    for (unsigned round = 0; round < ROUNDS; round++) {
        noise = noise * 1664525 + 1013904223;
        volatile uint32_t *word = &far_apart[noise >> 20];
        /* The sync is accepted behind the division, and then kept waiting. */
        engine_ring(2 + (noise >> 24), 2);
        engine_scale(0, 0, 1, ENGINE_MODULUS_Q);
        NUMBERED("div t2, %1, %1", 2, noise);
        NUMBERED("div t2, %1, %1", 1, noise);
        NUMBERED("lw t2, 0(%1)", 1, word);
        NUMBERED("sw x0, 0(%1)", 2, word);
        NUMBERED("mul t2, %1, %1", 1, noise);
        NUMBERED("ecall", 1, noise);
        NUMBERED("lw t2, 1(%1)", 1, word);
        NUMBERED("fence.i", 1, noise);
        /* Commands on a path that is fetched but not taken. */
        NUMBERED("bnez %1, 1f\n .insn r 0x0B, 0, 1, x0, %0, x0\n 1:", 1, noise | 1);
        NUMBERED("la t2, 1f\n jr t2\n .insn r 0x0B, 0, 1, x0, %0, x0\n 1:", 1, noise);
    }
    __asm__ volatile("csrc mstatus, 8");
    printf("%lu %lu %lu\n", serial, interrupts, traps);
    return 0;
}
