/* The library's start-up. A KEM's API is in SCHEME/api.h, and kem_schemes has all KEMs. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

#include "random/random.h"
#include "schemes/kem.h"

/* Turn the custom instructions on. Returns 0, or -1 if the CFU is not an engine with all that this
 * library needs. The switch is bit 31 of LiteX's interrupt mask: call this again after any
 * irq_setmask that leaves the bit out. */
int kemsoc_init(void);

/* The same, but it returns NULL, or a sentence that says what the library needs and the CFU lacks,
 * with the amount. */
const char *kemsoc_shortage(void);

#ifdef __cplusplus
}
#endif
