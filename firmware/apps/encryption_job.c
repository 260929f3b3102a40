/* job.c for an encryption scheme. kemsoc.sim.encryption_job is the other side. */
#include "api.h"
#include "apps/encryption.h"
#include "apps/mailbox.h"
#include "random/known_answer.h"

MAILBOX struct {
    uint32_t operations; /* one bit each */
    uint32_t seeded;     /* draw the message and the coins from the known-answer generator */
    uint32_t offset;     /* of every buffer's contents */
    uint32_t message_bytes;
    uint16_t coin_bytes[2];
    uint8_t seed[DRBG_SEED_BYTES];
} job;

MAILBOX exchange_result job_results[OPERATIONS];
MAILBOX uint64_t job_lengths[2]; /* of the ciphertext and of what was decrypted */
MAILBOX uint8_t job_pk[CRYPTO_PUBLICKEYBYTES + MAILBOX_SLACK];
MAILBOX uint8_t job_sk[CRYPTO_SECRETKEYBYTES + MAILBOX_SLACK];
MAILBOX uint8_t job_ct[CRYPTO_CIPHERTEXTBYTES + MAILBOX_SLACK];
MAILBOX uint8_t job_msg[CRYPTO_MAX_MESSAGEBYTES + MAILBOX_SLACK];
MAILBOX uint8_t job_decrypted[CRYPTO_MAX_MESSAGEBYTES + MAILBOX_SLACK];
MAILBOX uint8_t job_keygen_coins[ENCRYPTION_COIN_BYTES + MAILBOX_SLACK];
MAILBOX uint8_t job_encrypt_coins[ENCRYPTION_COIN_BYTES + MAILBOX_SLACK];

int main(void) {
    /* Not on the stack, where the tests look for secrets such as the decrypted length. */
    static encryption_buffers b;
    b.pk = job_pk + job.offset;
    b.sk = job_sk + job.offset;
    b.ct = job_ct + job.offset;
    b.message = job_msg + job.offset;
    b.decrypted = job_decrypted + job.offset;
    b.message_bytes = job.message_bytes;
    if (job.seeded) {
        randombytes_init(job.seed);
    }
    for (unsigned operation = 0; operation < OPERATIONS; operation++) {
        if (job.operations >> operation & 1) {
            b.coins = (operation == KEYGEN ? job_keygen_coins : job_encrypt_coins) + job.offset;
            b.coin_bytes = job.coin_bytes[operation != KEYGEN];
            job_results[operation] =
                job.seeded ? encryption_run_record(&crypto_encrypt_scheme, operation, &b)
                           : encryption_run(&crypto_encrypt_scheme, operation, &b, false);
        }
    }
    job_lengths[0] = b.ct_bytes;
    job_lengths[1] = b.decrypted_bytes;
    return 0;
}
