/* What call/cpu.h, ops/wipe.h and links/mover.h need of the CPU, in the macros of kemsoc_port.h. */
#include "kemsoc_port.h"

#include "call/cpu.h"
#include "links/waits.h"
#include "ops/wipe.h"

#ifdef KEMSOC_IN_LITEX
#include <irq.h>
#include <system.h>
#endif

bool cpu_test_and_set(uint32_t *flag, uint32_t *interrupts) {
#if defined(KEMSOC_INTERRUPTS_OFF)
    const bool were_enabled = KEMSOC_INTERRUPTS_OFF();
    *interrupts = were_enabled ? CPU_INTERRUPTS_ENABLED : 0;
#else
    *interrupts = CPU_INTERRUPTS_ENABLED;
#endif
#if defined(__riscv_atomic) && !defined(KEMSOC_INTERRUPTS_OFF)
    const uint32_t before = __atomic_exchange_n(flag, 1, __ATOMIC_ACQUIRE);
#else
    /* A handler that runs between these two accesses has finished its own call before the store. */
    const uint32_t before = *(volatile uint32_t *)flag;
    *(volatile uint32_t *)flag = 1;
#endif
#if defined(KEMSOC_INTERRUPTS_OFF)
    if (were_enabled) {
        KEMSOC_INTERRUPTS_ON();
    }
#endif
    return before;
}

void wipe_write_back(const void *bytes, size_t length) {
    (void)bytes, (void)length;
#ifdef KEMSOC_CACHE_CLEAN
    KEMSOC_CACHE_CLEAN(bytes, length);
#endif
}

#if KEMSOC_HAS_MOVER
__attribute__((always_inline)) static inline void await_mover(void) {
    link_await_moved();
    /* No access to a buffer may overtake the answer. */
    KEMSOC_BARRIER();
    __asm__ volatile("" ::: "memory");
}

void mover_await_sends(void) { await_mover(); }

void mover_await_receives(void) {
    await_mover();
#ifdef KEMSOC_CACHE_INVALIDATE
    KEMSOC_CACHE_INVALIDATE();
    __asm__ volatile("" ::: "memory");
#endif
}
#endif
