/* The simulator's firmware for exponentiations. kemsoc.sim.modexp_job is the other side. */
#include "apps/mailbox.h"
#include "apps/powers.h"

/* With room for a size that is refused, to misalign a buffer, and for guard bytes behind it. */
#define BUFFER_BYTES (MODEXP_MOST_BYTES + 2 * MODEXP_BYTE_STEP)

MAILBOX struct {
    uint32_t methods; /* one bit each */
    uint32_t length, exponent_length;
    uint32_t offset; /* of every buffer's contents */
} job;

MAILBOX power_result job_preparation, job_results[METHODS];
MAILBOX uint8_t job_modulus[BUFFER_BYTES], job_base[BUFFER_BYTES], job_exponent[BUFFER_BYTES];
MAILBOX uint8_t job_powers[METHODS][BUFFER_BYTES];

int main(void) {
    static modexp_modulus modulus;
    const power_inputs inputs = {job_base + job.offset, job_exponent + job.offset,
                                 job.exponent_length, &modulus};
    job_preparation = power_prepare(&modulus, job_modulus + job.offset, job.length);
    for (unsigned method = 0; method < METHODS; method++) {
        if (job.methods >> method & 1) {
            job_results[method] = power_run(method, job_powers[method] + job.offset, &inputs);
        }
    }
    return 0;
}
