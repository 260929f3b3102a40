/* The simulator's firmware: run what the mailbox asks for. kemsoc.sim.job is the other side. */
#include "apps/exchange.h"
#include "apps/mailbox.h"
#include "random/known_answer.h"

MAILBOX struct {
    uint32_t operations; /* one bit each */
    uint32_t seeded;     /* draw the coins from the known-answer generator */
    uint32_t offset;     /* of every buffer's contents */
    uint16_t coin_bytes[2];
    uint8_t seed[DRBG_SEED_BYTES];
} job;

MAILBOX exchange_result job_results[OPERATIONS];
MAILBOX uint8_t job_pk[KEM_MAX_PK_BYTES + MAILBOX_SLACK];
MAILBOX uint8_t job_sk[KEM_MAX_SK_BYTES + MAILBOX_SLACK];
MAILBOX uint8_t job_ct[KEM_MAX_CT_BYTES + MAILBOX_SLACK];
MAILBOX uint8_t job_ss[KEM_MAX_SS_BYTES + MAILBOX_SLACK];
MAILBOX uint8_t job_decapsulated[KEM_MAX_SS_BYTES + MAILBOX_SLACK];
MAILBOX uint8_t job_keygen_coins[EXCHANGE_COIN_BYTES + MAILBOX_SLACK];
MAILBOX uint8_t job_encaps_coins[EXCHANGE_COIN_BYTES + MAILBOX_SLACK];

int main(void) {
    const exchange_buffers buffers = {
        .pk = job_pk + job.offset,
        .sk = job_sk + job.offset,
        .ct = job_ct + job.offset,
        .ss = job_ss + job.offset,
        .decapsulated = job_decapsulated + job.offset,
        .coins = {job_keygen_coins + job.offset, job_encaps_coins + job.offset},
        .coin_bytes = {job.coin_bytes[KEYGEN], job.coin_bytes[ENCAPS]},
    };
    if (job.seeded) {
        randombytes_init(job.seed);
    }
    for (unsigned operation = 0; operation < OPERATIONS; operation++) {
        if (job.operations >> operation & 1) {
            job_results[operation] = exchange_run(&kem_schemes[0], operation, &buffers, job.seeded);
        }
    }
    return 0;
}
