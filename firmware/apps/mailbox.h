/* Variables that the simulator fills in before the reset, and reads back afterwards. */
#pragma once

#define MAILBOX __attribute__((section(".mailbox"), aligned(32), used))
