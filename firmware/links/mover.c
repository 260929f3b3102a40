#include "links/mover.h"

#include "platforms/platform.h"

static inline void poll(void) {
    while (!engine_wait_moved()) {
    }
    __asm__ volatile("" ::: "memory");
}

static inline uint32_t swap_mepc(uint32_t value) {
    __asm__ volatile("csrrw %0, mepc, %0" : "+r"(value) : : "memory");
    return value;
}

void mover_await_sends(void) { poll(); }

/* The cache is flushed while the engine works. That is safe because this code loads nothing
 * cacheable until the transfers have ended. An interrupt handler may, so a second flush follows if
 * an interrupt came. To detect one, mepc is zeroed and read again. Its old value is then restored,
 * because the caller may itself be a handler. */
void mover_await_receives(void) {
    const uint32_t callers_mepc = swap_mepc(0);
    platform_flush_data_cache();
    poll();
    if (__builtin_expect(swap_mepc(callers_mepc) != 0, 0)) {
        platform_flush_data_cache();
    }
}
