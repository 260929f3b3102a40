#include "platforms/platform.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "platforms/engine_start.h"
#include "platforms/print.h"
#include "platforms/vexriscv/uart_registers.h"
#ifdef LINK_HEADER
#include "links/link.h"
#endif

/* LiteX's interrupt mask, whose top bit also enables the custom instructions. */
#if LINK_USES_CUSTOM_INSTRUCTIONS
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
    while (UART_IS_FULL) {
    }
    UART_DATA = (uint8_t)character;
}

void __libc_init_array(void);

void platform_start(void) {
    platform_set_interrupt_mask(0);
    check_engine();
    __libc_init_array();
}

void _exit(int status) {
    platform_set_interrupt_mask(0);
    halt(status, engine_status());
}

void abort(void) { __builtin_trap(); }

_Noreturn void platform_report_trap(uint32_t cause, uint32_t pc, uint32_t value) {
    print_hex("trap ", cause);
    print_hex(" at ", pc);
    print_hex(", value ", value);
    puts("");
    halt(1, 0);
}
