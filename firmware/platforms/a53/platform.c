#include "platforms/platform.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "call/cpu.h"
#include "memory_map.h"
#include "ops/wipe.h"
#include "platforms/a53/a53.h"
#include "platforms/engine_start.h"
#ifdef LINK_HEADER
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

void wipe_write_back(const void *bytes, size_t length) {
    FOR_EACH_LINE(line, bytes, length) { CLEAN_LINE(line); }
    BARRIER();
}

/* A reset may have cut a call short, and loading the image again leaves the stack in DDR alone. */
static void erase_earlier_run(void) {
    extern uint8_t bss_start[], bss_end[], stack_limit[], stack_top[];
    wipe_stack((cpu_stack_pointer() - (uintptr_t)stack_limit - WIPE_STACK_FRAME_BYTES) / 32 * 32);
    wipe_write_back(stack_limit, stack_top - stack_limit);
    wipe_write_back(bss_start, bss_end - bss_start);
}

void __libc_init_array(void);

void platform_start(void) {
    erase_earlier_run();
    UART_CONTROL = UART_ENABLE;
#ifdef LINK_HEADER
    /* The logic is not reset when another program is loaded. */
    channels_reset();
    /* A call that was cut short still owns the engine, which would refuse a bare wipe. */
    (void)LINK_CALL(ENGINE_ID_OF_A_CALLS_WIPE, 0, 0);
    driver_start();
#endif
    check_engine();
    __libc_init_array();
}

void _exit(int status) { halt(status, engine_status()); }

void abort(void) { __builtin_trap(); }

_Noreturn void platform_report_trap(uint64_t syndrome, uint64_t pc, uint64_t address) {
    printf("trap %#lx at %#lx, address %#lx\n", syndrome, pc, address);
    if (syndrome >> 26 == CLASS_SERROR || address - ENGINE_BASE < ENGINE_BYTES) {
        puts("the logic refused an access: the engine may have stalled");
    }
    halt(1, 0);
}
