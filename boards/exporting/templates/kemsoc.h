/* The library's start-up, and all its schemes under their prefixes. For NIST's plain names, include
 * SCHEME/api.h. */
#pragma once

#include "random/random.h"
#include "schemes.h"
#include "schemes/kem.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Returns 0, or -1 if the SoC has no engine with all that this library needs.
 *
 * With an engine on the CFU port, this also turns the custom instructions on. The library's
 * functions do that by themselves, but your own intrinsics need this again after irq_setmask,
 * because the switch is bit 31 of LiteX's interrupt mask. */
int kemsoc_init(void);

/* The same, but it returns NULL, or a sentence that says what the library needs and the engine
 * lacks, with the amount. */
const char *kemsoc_shortage(void);

#ifdef __cplusplus
}
#endif
