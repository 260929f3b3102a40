/* Fermat's test of 2^255 - 19. Run it with: ./kemsoc run examples/modexp.c --scheme rsa-512 */
#include <stdio.h>
#include <string.h>

#include "schemes/modexp.h"

#define BYTES 32

int main(void) {
    uint8_t prime[BYTES], exponent[BYTES], power[BYTES];
    const uint8_t base[BYTES] = {[BYTES - 1] = 2}, one[BYTES] = {[BYTES - 1] = 1};
    memset(prime, 0xff, BYTES);
    prime[0] = 0x7f, prime[BYTES - 1] = 0xed;
    memcpy(exponent, prime, BYTES);
    exponent[BYTES - 1]--;

    modexp_modulus modulus;
    int status = modexp_prepare(&modulus, prime, BYTES);
    if (status == MODEXP_DONE) {
        status = modexp(power, base, exponent, BYTES, &modulus);
    }
    if (status != MODEXP_DONE) {
        printf("refused with status %d\n", status);
        return 1;
    }
    printf("2^(p - 1) is %s modulo p\n", memcmp(power, one, BYTES) == 0 ? "1" : "not 1");
    return 0;
}
