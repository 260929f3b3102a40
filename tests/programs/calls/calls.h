/* What calls.c offers the files that are linked with it. */
#pragma once

#include <stdint.h>

#include "apps/mailbox.h"
#include "memory_map.h"
#include "platforms/platform.h"

/* Each does nothing unless another file defines it. After a reset, only the last one runs. */
void before_calls(void);
void after_calls(void);
void after_reset(void);

_Noreturn void halt(int status, uint32_t engine_status);

#define TIMER ((volatile uint32_t *)TIMER0_BASE)
enum { LOAD, RELOAD, ENABLE, UPDATE, VALUE, STATUS, PENDING, EVENTS };
#define MACHINE_INTERRUPTS 8
#define EXTERNAL_INTERRUPTS 0x800

/* The first interrupt comes after one period. */
static inline void start_timer(void (*handler)(void), uint32_t period) {
    __asm__ volatile("csrw mtvec, %0" : : "r"(handler));
    TIMER[LOAD] = TIMER[RELOAD] = period;
    TIMER[ENABLE] = 1;
    TIMER[PENDING] = 1;
    TIMER[EVENTS] = 1;
    platform_set_interrupt_mask(1 << TIMER0_INTERRUPT);
    __asm__ volatile("csrs mie, %0\n csrs mstatus, %1"
                     :
                     : "r"(EXTERNAL_INTERRUPTS), "r"(MACHINE_INTERRUPTS));
}
