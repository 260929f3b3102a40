/* For calls.c: the timer interrupts throughout the calls, and its handler acts as `plan` says.
 * tests/test_interrupts.py is the other side. */
#include <stdbool.h>

#include "api.h"
#include "calls.h"
#include "engine.h"
#include "ops/wipe.h"

enum { COUNT, SET_MASK, CLEAR_CFU_BIT, READ_STATUS, WIPE, OVERWRITE, DECAPSULATE, READ_LINE };

/* The handler acts in `times` interrupts, from the one numbered `first`. */
MAILBOX struct {
    uint32_t period, erases_its_frame, action, first, times;
    const volatile uint32_t *line;
} plan;

MAILBOX struct {
    uint32_t interrupts, longest_gap, own_calls, line[8];
} seen;

MAILBOX uint8_t own_sk[CRYPTO_SECRETKEYBYTES], own_ct[CRYPTO_CIPHERTEXTBYTES], own_ss[CRYPTO_BYTES];

static volatile bool is_locked;

/* As two tasks would share the engine. It gives the other its turn before it returns. */
int decapsulate_under_lock(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    is_locked = true;
    const int status = crypto_kem_dec(ss, ct, sk);
    is_locked = false;
    while (!is_locked) {
    }
    return status;
}

static void act(void) {
    switch (plan.action) {
    case SET_MASK:
        platform_set_interrupt_mask(1 << TIMER0_INTERRUPT);
        break;
    case CLEAR_CFU_BIT:
        /* As LiteX's irq_setmask does. */
        __asm__ volatile("csrw 0xBC0, %0" : : "r"(1 << TIMER0_INTERRUPT));
        break;
    case READ_STATUS:
        engine_status();
        break;
    case WIPE:
        engine_wipe();
        break;
    case OVERWRITE:
        engine_scale(1, 1, 0, ENGINE_MODULUS_WORD);
        break;
    case DECAPSULATE:
        if (!is_locked) {
            seen.own_calls += crypto_kem_dec(own_ss, own_ct, own_sk) == 0;
            is_locked = true;
        }
        break;
    case READ_LINE:
        (void)plan.line[7];
        break;
    }
}

__attribute__((noinline, used)) static void on_timer(void) {
    static uint32_t last;
    int32_t cause;
    __asm__ volatile("csrr %0, mcause" : "=r"(cause));
    if (cause >= 0) {
        __asm__ volatile("j trap_entry");
    }
    const uint32_t now = platform_cycles();
    if (seen.interrupts != 0 && now - last > seen.longest_gap) {
        seen.longest_gap = now - last;
    }
    last = now;
    if (seen.interrupts++ - plan.first < plan.times) {
        act();
    }
    TIMER[PENDING] = 1;
}

__attribute__((interrupt("machine"), aligned(4))) static void usual_entry(void) { on_timer(); }

/* It erases the registers that it has saved, and those that on_timer has. */
void erasing_entry(void);
__asm__(".pushsection .text.erasing_entry, \"ax\"\n"
        ".macro each_register step\n"
        "    .set slot, 0\n"
        "    .irp name, ra, t0, t1, t2, t3, t4, t5, t6, a0, a1, a2, a3, a4, a5, a6, a7\n"
        "    \\step \\name\n"
        "    .set slot, slot + 4\n"
        "    .endr\n"
        ".endm\n"
        ".macro save name\n sw \\name, slot(sp)\n .endm\n"
        ".macro restore name\n lw \\name, slot(sp)\n sw zero, slot(sp)\n .endm\n"
        ".balign 4\n"
        "erasing_entry:\n"
        "    addi sp, sp, -64\n"
        "    each_register save\n"
        "    call on_timer\n"
        "    li a0, 64\n"
        "    call wipe_stack\n"
        "    call wipe_stack_top\n"
        "    each_register restore\n"
        "    addi sp, sp, 64\n"
        "    mret\n"
        ".popsection");

void before_calls(void) {
    start_timer(plan.erases_its_frame ? erasing_entry : usual_entry, plan.period);
}

void after_calls(void) {
    __asm__ volatile("csrc mstatus, %0" : : "r"(MACHINE_INTERRUPTS) : "memory");
    for (unsigned i = 0; plan.line && i < 8; i++) {
        seen.line[i] = plan.line[i];
    }
}
