/* Erasing that the compiler cannot leave out. */
#pragma once

#include <stddef.h>

/* Zero `length` bytes, rounded up to whole words, from an aligned address. */
void wipe_words(void *words, size_t length);

/* Zero the dead stack just below the caller's frame; `length` is a multiple of 32. */
void wipe_stack(size_t length);
/* The stack that wipe_stack takes beyond `length`. */
#define WIPE_STACK_FRAME_BYTES 64

/* Zero the first WIPE_TOP_BYTES below the caller's frame, and every register that a callee may
 * leave as it likes. wipe_stack skips a few of those bytes, because its own frame lies there. */
#define WIPE_TOP_BYTES 160
void wipe_stack_top(void);

/* The two halves of wipe_stack_top, for when secrets pass through registers between them. */
void wipe_top_frames(void);
void wipe_registers(void);

/* Write erased bytes back from the cache. On the A53, and perhaps on an export's CPU, RAM otherwise
 * keeps a secret that was once evicted or sent by DMA. The VexRiscv's cache writes through, and
 * needs nothing. */
#if defined(PLATFORM_A53) || defined(KEMSOC_IS_PORTED)
void wipe_write_back(const void *bytes, size_t length);
#else
static inline void wipe_write_back(const void *bytes, size_t length) { (void)bytes, (void)length; }
#endif
