/* The simulator's firmware: run what the mailbox asks for. sim/mailbox.py is the other side. */
#include "apps/mailbox.h"
#include "operation_tables.h"
#include "random/known_answer.h"

MAILBOX struct {
    uint32_t operations; /* one bit each */
    uint32_t source;     /* of the coins */
} job;

/* Where each buffer lies in job_bytes. The lengths are written back at the end. */
MAILBOX struct {
    uint32_t start, length;
} job_buffers[MOST_BUFFERS];

MAILBOX operation_result job_results[MOST_OPERATIONS];
MAILBOX uint8_t job_bytes[JOB_BYTES];

int main(void) {
    static buffer buffers[MOST_BUFFERS];
    for (unsigned i = 0; i < MOST_BUFFERS; i++) {
        buffers[i] = (buffer){job_bytes + job_buffers[i].start, job_buffers[i].length};
    }
    if (job.source == COINS_OF_RECORD) {
        randombytes_init(buffers[SEED_BUFFER].bytes);
    }
    for (unsigned i = 0; i < MOST_OPERATIONS; i++) {
        if (job.operations >> i & 1) {
            const operation *const op = &JOB_OPERATIONS[i];
            job_results[i] = op->run(op, buffers, job.source);
        }
    }
    for (unsigned i = 0; i < MOST_BUFFERS; i++) {
        job_buffers[i].length = buffers[i].length;
    }
    return 0;
}
