/* For calls.c: the timer interrupts throughout the calls, and its handler acts as `plan` says.
 * tests/conformance/test_interrupts.py is the other side. */
#include "api.h"
#include "calls.h"
#include "engine.h"

enum { COUNT, SET_MASK, LOOK, WIPE, OVERWRITE, RECEIVE, DECAPSULATE, READ_LINE, SAVE_DEEPLY };

/* The handler acts in `times` interrupts, from the one numbered `first`. */
MAILBOX struct {
    uint32_t period, action, first, times, frame_bytes, erased_bytes;
    const volatile uint32_t *line;
} plan;

MAILBOX struct {
    uint32_t interrupts, longest_gap, own_calls, busy_calls, line[8];
} seen;

MAILBOX uint8_t own_sk[CRYPTO_SECRETKEYBYTES], own_ct[CRYPTO_CIPHERTEXTBYTES], own_ss[CRYPTO_BYTES];

/* LiteX's irq_setmask. */
static void set_mask(uint32_t lines) { __asm__ volatile("csrw 0xBC0, %0" : : "r"(lines)); }

static uint32_t get_mask(void) {
    uint32_t lines;
    __asm__ volatile("csrr %0, 0xBC0" : "=r"(lines));
    return lines;
}

/* It keeps the call's registers at the far end of a frame of `bytes`. */
__attribute__((noinline)) static void save_registers_deeply(size_t bytes) {
    uint32_t *const frame = __builtin_alloca(bytes);
    __asm__ volatile(".irp n, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11\n sw s\\n, 4 * \\n(%0)\n .endr"
                     :
                     : "r"(frame)
                     : "memory");
}

static void act(void) {
    switch (plan.action) {
    case SET_MASK:
        set_mask(get_mask() ^ 1 << 20);
        break;
    case LOOK:
        engine_status();
        engine_identify(ENGINE_PROPERTY_LANES);
        break;
    case WIPE:
        engine_wipe();
        break;
    case OVERWRITE:
        engine_scale(1, 1, 0, ENGINE_MODULUS_WORD);
        break;
    case RECEIVE:
        link_receive(own_ct, 96);
        break;
    case DECAPSULATE: {
        const int status = crypto_kem_dec(own_ss, own_ct, own_sk);
        seen.own_calls += status == 0;
        seen.busy_calls += status == KEMSOC_BUSY;
        break;
    }
    case SAVE_DEEPLY:
        save_registers_deeply(plan.frame_bytes);
        break;
    case READ_LINE:
        (void)plan.line[7];
        break;
    }
}

__attribute__((noinline)) static void on_timer(void) {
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

__attribute__((interrupt("machine"), aligned(4))) static void timer_entry(void) { on_timer(); }

int wait_for_an_interrupt(void) {
    platform_set_interrupt_mask(1 << TIMER0_INTERRUPT);
    while (*(volatile uint32_t *)&seen.interrupts == 0) {
    }
    return 0;
}

void before_calls(void) {
    if (plan.erased_bytes) {
        kemsoc_interrupt_stack_bytes = plan.erased_bytes;
    }
    start_timer(timer_entry, plan.period);
    /* This turns the custom instructions off, which the calls must cope with. */
    set_mask(1 << TIMER0_INTERRUPT);
}

void after_calls(void) {
    __asm__ volatile("csrc mstatus, %0" : : "r"(MACHINE_INTERRUPTS) : "memory");
    for (unsigned i = 0; plan.line && i < 8; i++) {
        seen.line[i] = plan.line[i];
    }
}
