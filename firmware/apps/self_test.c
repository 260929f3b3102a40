/* The self-test alone, for a machine that serves no host. */
#include "apps/first_answers.h"

#define BUFFER static _Alignas(32) uint8_t

BUFFER pk[KEM_MAX_PK_BYTES];
BUFFER sk[KEM_MAX_SK_BYTES];
BUFFER ct[KEM_MAX_CT_BYTES];
BUFFER ss[KEM_MAX_SS_BYTES];
BUFFER decapsulated[KEM_MAX_SS_BYTES];
BUFFER coins[KEM_MAX_COIN_BYTES];

int main(void) {
    const exchange_buffers buffers = {pk, sk, ct, ss, decapsulated, {coins, coins}, {0}};
    const bool passed = check_first_answers(&buffers);
    print_verdict(passed);
    return !passed;
}
