/* Erasing that the compiler cannot leave out. */
#pragma once

#include <stddef.h>

/* Zero `length` bytes, rounded up to whole words, from an aligned address. */
void wipe_words(void *words, size_t length);

/* Zero the dead stack just below the caller's frame; `length` is a multiple of 32. */
void wipe_stack(size_t length);

/* Zero the few words that wipe_stack skips, because its own frame lies there. An earlier callee
 * may have saved a register in them. */
void wipe_stack_top(void);
