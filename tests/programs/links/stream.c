/* Take the steps in the mailbox over this build's link. tests/cores/test_random_streams.py is the
 * other side. */
#include "stream.h"
#include "engine.h"

#define MAILBOX __attribute__((section(".mailbox"), aligned(64), used))

enum { END, POST, CALL, SEND, RECEIVE };

/* For the last two, rs1 is a place in `bytes` and rs2 a length. A call's result replaces rs2. */
MAILBOX struct step {
    uint32_t kind, id, rs1, rs2;
} steps[MOST_STEPS];

MAILBOX uint8_t bytes[MOST_BYTES];

/* A function id is part of the instruction word. */
#define ISSUE(id)                                                                                  \
    case id:                                                                                       \
        if (step->kind == CALL) {                                                                  \
            step->rs2 = LINK_CALL(id, step->rs1, 0);                                               \
        } else {                                                                                   \
            LINK_POST(id, step->rs1, step->rs2);                                                   \
        }                                                                                          \
        break;

int main(void) {
    for (struct step *step = steps; step->kind != END; step++) {
        if (step->kind == SEND) {
            link_send(bytes + step->rs1, step->rs2);
        } else if (step->kind == RECEIVE) {
            link_receive(bytes + step->rs1, step->rs2);
        } else {
            switch (step->id) {
                FUNCTION_IDS(ISSUE)
            default:
                return 1;
            }
        }
    }
    return 0;
}
