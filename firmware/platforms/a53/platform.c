#include "platforms/platform.h"

#include <stdio.h>
#include <stdlib.h>

#include "memory_map.h"
#include "platforms/a53/a53.h"
#include "platforms/engine_start.h"
#ifdef LINK_ZYNQ
#include "links/zynq/channel.h"
#endif

/* UART 0 of the processing system. The board's preset gives it its pins and 115,200 baud. */
#define UART_CONTROL REGISTER(UART_BASE)
#define UART_STATUS REGISTER(UART_BASE + 0x2C)
#define UART_DATA REGISTER(UART_BASE + 0x30)
#define UART_ENABLE 0x14
#define UART_FULL 0x10

#define CLASS_SERROR 0x2F

uint64_t platform_cycles(void) { return READ_SYSTEM_REGISTER(pmccntr_el0); }

void platform_write_character(char character) {
    while (UART_STATUS & UART_FULL) {
    }
    UART_DATA = (uint8_t)character;
}

void platform_start(void) {
    UART_CONTROL = UART_ENABLE;
#ifdef LINK_ZYNQ
    /* The logic is not reset when another program is loaded. */
    channels_reset();
    engine_wipe();
    driver_start();
#endif
    start_engine();
}

void exit(int status) { halt(status, engine_status()); }

void abort(void) { __builtin_trap(); }

_Noreturn void platform_report_trap(uint64_t syndrome, uint64_t pc, uint64_t address) {
    printf("trap %#lx at %#lx, address %#lx\n", syndrome, pc, address);
    if (syndrome >> 26 == CLASS_SERROR || address - ENGINE_BASE < ENGINE_BYTES) {
        puts("the logic refused an access: the engine may have stalled");
    }
    halt(1, 0);
}
