/* randombytes as a scheme sees it. A failure fails the call, even if the scheme ignores it. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "call/cpu.h"
#ifdef LINK_HEADER
#include "links/link.h"
#endif

int call_randombytes(uint8_t *out, size_t length);

__attribute__((always_inline)) static inline int scheme_randombytes(uint8_t *out, size_t length) {
    const int status = call_randombytes(out, length);
#if LINK_USES_CUSTOM_INSTRUCTIONS
    /* The user's function may have set the interrupt mask. */
    cpu_enable_cfu();
    cpu_await_cfu();
#endif
    return status;
}

#define randombytes scheme_randombytes
