/* Variables that the simulator fills in before the reset, and reads back afterwards. */
#pragma once

#define MAILBOX __attribute__((section(".mailbox"), aligned(32), used))

/* Room to misalign a buffer and still have guard bytes behind it. */
#define MAILBOX_SLACK 8
