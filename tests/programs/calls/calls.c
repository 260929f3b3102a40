/* Make the API calls that the mailbox lists, and stop with the stack as the last one left it.
 * tests/helpers/running/api_calls.py is the other side, and defines FUNCTIONS and BUFFER_BYTES. */
#include "calls.h"

#include <string.h>

#include "random/random.h"

#define TEXT(...) #__VA_ARGS__
#define EXPANDED(...) TEXT(__VA_ARGS__)
#define MOST_CALLS 16

typedef struct {
    uint32_t arguments[6], function;
} call;

MAILBOX call calls[MOST_CALLS + 1];
MAILBOX int32_t statuses[MOST_CALLS];
MAILBOX uint32_t registers[14], boots;
MAILBOX const uint8_t *coins;
/* Requests to randombytes count from 1. */
MAILBOX uint32_t requests, failing_request;
MAILBOX uint8_t buffers[BUFFER_BYTES];

/* Keeps the registers that a callee may leave as it likes, and has no frame of its own. */
int call_and_keep_registers(const call *);
__asm__(".pushsection .text.call_and_keep_registers, \"ax\"\n"
        "call_and_keep_registers:\n"
        "    csrw mscratch, ra\n"
        "    mv t0, a0\n"
        "    .irp n, 0, 1, 2, 3, 4, 5\n"
        "    lw a\\n, 4 * \\n(t0)\n"
        "    .endr\n"
        "    lw t0, 24(t0)\n"
        "    jalr t0\n"
        "    la ra, registers\n"
        "    .irp name, t0, t1, t2, t3, t4, t5, t6, a1, a2, a3, a4, a5, a6, a7\n"
        "    sw \\name, 0(ra)\n"
        "    addi ra, ra, 4\n"
        "    .endr\n"
        "    csrr ra, mscratch\n"
        "    ret\n"
        /* Or the linker would drop them. */
        "    .word " EXPANDED(FUNCTIONS) "\n.popsection");

int randombytes(uint8_t *out, size_t length) {
    if (++requests == failing_request) {
        return 1;
    }
    memcpy(out, coins, length);
    coins += length;
    return 0;
}

__attribute__((weak)) void before_calls(void) {}
__attribute__((weak)) void after_calls(void) {}
__attribute__((weak)) void after_reset(void) {}

int main(void) {
    if (boots++ != 0) {
        after_reset();
        halt(0, 0);
    }
    before_calls();
    for (unsigned i = 0; calls[i].function != 0; i++) {
        statuses[i] = call_and_keep_registers(&calls[i]);
    }
    after_calls();
    halt(0, 0);
}
