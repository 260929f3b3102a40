/* Payload by the engine's mover, for the links of `si-mem` and `dma`.
 *
 * The engine takes `send` and `receive` only from the call that owns it. So these are inline, where
 * KEMSOC_IN_CALL applies. If it refuses a buffer, nothing moves, and its status says BAD_BUFFER.
 */
#pragma once

#include "engine.h"
#include "links/copy.h"

#define MOVER_INLINE __attribute__((always_inline)) static inline

/* engine.h includes this file before it defines these two. */
static inline void engine_send(uint32_t address, uint32_t size);
static inline void engine_receive(uint32_t address, uint32_t size);

#ifdef __cplusplus
extern "C" {
#endif

/* Return once every transfer has ended. The second also makes the CPU see what was received. */
void mover_await_sends(void);
void mover_await_receives(void);

#ifdef __cplusplus
}
#endif

/* The barrier makes the compiler store to the buffer first. The gateware keeps that order. */
MOVER_INLINE uint32_t mover_address(const uint8_t *bytes) {
    __asm__ volatile("" : : "r"(bytes) : "memory");
    return (uintptr_t)bytes;
}

/* These two return at once. A command of no bytes opens no transfer. An export defines
 * KEMSOC_CACHE_CLEAN in kemsoc_port.h if its cache writes back, and the CPU then receives the bytes
 * itself. */
MOVER_INLINE void mover_start_send(const uint8_t *bytes, size_t length) {
    if (length != 0) {
#ifdef KEMSOC_CACHE_CLEAN
        __asm__ volatile("" ::: "memory");
        KEMSOC_CACHE_CLEAN(bytes, length);
#endif
        engine_send(mover_address(bytes), length);
    }
}

MOVER_INLINE void mover_start_receive(uint8_t *bytes, size_t length) {
    if (length != 0) {
#ifdef KEMSOC_CACHE_CLEAN
        copy_from_engine(bytes, length);
#else
        engine_receive(mover_address(bytes), length);
#endif
    }
}

MOVER_INLINE void mover_send(const uint8_t *bytes, size_t length) {
    mover_start_send(bytes, length);
    mover_await_sends();
}

MOVER_INLINE void mover_receive(uint8_t *bytes, size_t length) {
    mover_start_receive(bytes, length);
    mover_await_receives();
}

static inline void link_send(const uint8_t *bytes, size_t length) { mover_send(bytes, length); }

/* A receive by the mover ends with a flush of the data cache. So the CPU is faster below 40 bytes,
 * and for a few whole blocks of its loop. tests/firmware/test_links.py measures both. */
static inline bool cpu_receives_faster(size_t length) {
    return length < 40 ||
           (length % 32 == 0 && length <= (LINK_USES_CUSTOM_INSTRUCTIONS ? 160 : 64));
}

static inline void link_receive(uint8_t *bytes, size_t length) {
    if (cpu_receives_faster(length)) {
        copy_from_engine(bytes, length);
    } else {
        mover_receive(bytes, length);
    }
}
