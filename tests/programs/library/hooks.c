/* A key generation with hooks that count. The yield does what other tasks might: it makes a call
 * that gets no lock and one that does, reads the output, and turns the custom instructions off. */
#include "call/hooks.h"
#include "api.h"
#include "apps/mailbox.h"

MAILBOX uint8_t coins[4096], pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES];
MAILBOX uint8_t pk_as_read[sizeof pk];
uint32_t locks, unlocks, yields, refusals;
static bool is_taken;

int kemsoc_lock(void) { return is_taken ? 1 : (locks++, 0); }

void kemsoc_unlock(void) { unlocks++; }

void kemsoc_yield(void) {
    static uint8_t secret[CRYPTO_BYTES];
    yields++;
    for (int i = 0; i < 2; i++) {
        is_taken = !is_taken;
        refusals += crypto_kem_dec(secret, pk, sk) == KEMSOC_BUSY;
    }
    (void)*(volatile uint8_t *)&pk[sizeof pk - 1];
    __asm__ volatile("csrw 0xBC0, zero");
}

int main(void) {
    random_supply(coins, sizeof coins);
    const int status = crypto_kem_keypair(pk, sk);
    for (size_t i = sizeof pk; i-- != 0;) {
        pk_as_read[i] = pk[i];
    }
    return status;
}
