/* The simulator's firmware: run what the mailbox asks for. kemsoc.sim.job is the other side. */
#include "apps/exchange.h"
#include "random/known_answer.h"

#define MAILBOX __attribute__((section(".mailbox"), aligned(32), used))
/* Room to misalign a buffer and still have guard bytes behind it. */
#define SLACK 8
#define COIN_BYTES (KEM_MAX_COIN_BYTES + KEM_MAX_SPARE_COIN_BYTES)

MAILBOX struct {
    uint32_t operations; /* one bit each */
    uint32_t seeded;     /* draw the coins from the known-answer generator */
    uint32_t offset;     /* of every buffer's contents */
    uint16_t coin_bytes[2];
    uint8_t seed[DRBG_SEED_BYTES];
} job;

MAILBOX exchange_result job_results[OPERATIONS];
MAILBOX uint8_t job_pk[KEM_MAX_PK_BYTES + SLACK];
MAILBOX uint8_t job_sk[KEM_MAX_SK_BYTES + SLACK];
MAILBOX uint8_t job_ct[KEM_MAX_CT_BYTES + SLACK];
MAILBOX uint8_t job_ss[KEM_MAX_SS_BYTES + SLACK];
MAILBOX uint8_t job_decapsulated[KEM_MAX_SS_BYTES + SLACK];
MAILBOX uint8_t job_keygen_coins[COIN_BYTES + SLACK];
MAILBOX uint8_t job_encaps_coins[COIN_BYTES + SLACK];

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
