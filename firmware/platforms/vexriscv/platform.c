#include "platforms/platform.h"

#include <stdio.h>
#include <stdlib.h>

#include "memory_map.h"
#ifdef ENGINE_UNITS_NEEDED
#include "engine.h"
#endif

#define UART_DATA (*(volatile uint32_t *)UART_BASE)
#define UART_FULL (*(volatile uint32_t *)(UART_BASE + 4))

/* LiteX's interrupt mask, whose top bit also enables the custom instructions. */
#ifdef LINK_SI
#define CFU_ENABLE 0x80000000u
#else
#define CFU_ENABLE 0
#endif

#define READ_CSR(name)                                                                             \
    __extension__({                                                                                \
        uint32_t csr_value;                                                                        \
        __asm__ volatile("csrr %0, " #name : "=r"(csr_value));                                     \
        csr_value;                                                                                 \
    })

_Noreturn void halt(int status, uint32_t engine_status);

uint64_t platform_cycles(void) {
    /* Read again if the low half carried in between. */
    for (;;) {
        const uint32_t high = READ_CSR(mcycleh), low = READ_CSR(mcycle);
        if (high == READ_CSR(mcycleh)) {
            return (uint64_t)high << 32 | low;
        }
    }
}

void platform_set_interrupt_mask(uint32_t lines) {
    /* A custom instruction that is already in the pipeline would still trap. */
    __asm__ volatile("csrw 0xBC0, %0\n nop\n nop\n nop\n nop" : : "r"(lines | CFU_ENABLE));
}

void platform_write_character(char character) {
    while (UART_FULL) {
    }
    UART_DATA = (uint8_t)character;
}

#ifdef ENGINE_UNITS_NEEDED
static void expect(int holds, const char *what, uint32_t found, uint32_t needed) {
    if (!holds) {
        printf("this firmware does not fit the engine: it needs %s %#lx and finds %#lx\n", what,
               needed, found);
        halt(1, 0);
    }
}

static void expect_at_least(unsigned property, const char *what, uint32_t needed) {
    const uint32_t found = engine_identify(property);
    expect(found >= needed, what, found, needed);
}

static void check_engine(void) {
    const uint32_t magic = engine_identify(ENGINE_PROPERTY_MAGIC);
    expect(magic == ENGINE_MAGIC, "the identifier", magic, ENGINE_MAGIC);
    const uint32_t units = engine_identify(ENGINE_PROPERTY_UNITS);
    expect((~units & ENGINE_UNITS_NEEDED) == 0, "the units", units, ENGINE_UNITS_NEEDED);
    expect_at_least(ENGINE_PROPERTY_REVISION, "the revision", ENGINE_REVISION);
    expect_at_least(ENGINE_PROPERTY_REGISTERS, "a register count of", ENGINE_REGISTERS_NEEDED);
    expect_at_least(ENGINE_PROPERTY_CAPACITY, "a capacity of", ENGINE_CAPACITY_NEEDED);
}
#else
static void check_engine(void) {}
static uint32_t engine_status(void) { return 0; }
#endif

void platform_start(void) {
    platform_set_interrupt_mask(0);
    check_engine();
}

void exit(int status) {
    platform_set_interrupt_mask(0);
    halt(status, engine_status());
}

void abort(void) { __builtin_trap(); }

_Noreturn void platform_report_trap(uint32_t cause, uint32_t pc, uint32_t value) {
    printf("trap %#lx at %#lx, value %#lx\n", cause, pc, value);
    halt(1, 0);
}
