/* The driver of the DMA in soc/couplings/dma.py. */
#include "links/dma.h"

#include "memory_map.h"
#include "platforms/platform.h"

#define REGISTER(address) (*(volatile uint32_t *)(address))

/* The data cache writes through, and the bus keeps stores in order, so nothing needs cleaning. */
static inline void start(uintptr_t direction, const uint8_t *bytes, size_t length) {
    __asm__ volatile("" ::: "memory");
    REGISTER(DMA_ADDRESS) = (uintptr_t)bytes;
    REGISTER(direction) = length;
}

static inline bool poll(void) {
    uint32_t status;
    do {
        status = REGISTER(DMA_STATUS);
    } while (status == DMA_BUSY);
    __asm__ volatile("" ::: "memory");
    return status != DMA_REFUSED;
}

static inline uint32_t swap_mepc(uint32_t value) {
    __asm__ volatile("csrrw %0, mepc, %0" : "+r"(value) : : "memory");
    return value;
}

/* Not inlined, so that a profile can tell the transfer from its set-up. */
__attribute__((noinline)) static bool dma_wait(void) { return poll(); }

__attribute__((noinline)) static bool dma_wait_for_receive(uint32_t callers_mepc) {
    const bool accepted = poll();
    if (__builtin_expect(swap_mepc(callers_mepc) != 0, 0)) {
        platform_flush_data_cache();
    }
    return accepted;
}

bool dma_send(const uint8_t *bytes, size_t length) {
    start(DMA_SEND, bytes, length);
    return dma_wait();
}

/* The cache is flushed while the transfer runs. That is safe because this code loads nothing
 * cacheable until the transfer has ended. An interrupt handler may, so a second flush follows if an
 * interrupt came. To detect one, mepc is zeroed and read again. Its old value is then restored,
 * because the caller may itself be a handler. */
bool dma_receive(uint8_t *bytes, size_t length) {
    start(DMA_RECEIVE, bytes, length);
    const uint32_t callers_mepc = swap_mepc(0);
    platform_flush_data_cache();
    return dma_wait_for_receive(callers_mepc);
}
