/* Checks a known answer of each scheme, as a program that the LiteX BIOS boots. */
#include <irq.h>
#include <libbase/uart.h>
#include <stdio.h>
#include <string.h>

#include "kemsoc.h"
#include "random/drbg.h"

#include "answers.h"

static drbg generator;

/* NIST's test generator, with a public seed. Real firmware needs a source of true randomness. */
int randombytes(uint8_t *out, size_t length) {
    drbg_generate(&generator, out, length);
    return 0;
}

/* The schemes that are not KEMs. */
#include "others.h"

#if KEM_SCHEME_COUNT
static uint8_t pk[KEM_MAX_PK_BYTES], sk[KEM_MAX_SK_BYTES], ct[KEM_MAX_CT_BYTES];
static uint8_t sent[KEM_MAX_SS_BYTES], received[KEM_MAX_SS_BYTES];

static int is_correct(unsigned index) {
    const kem_scheme *kem = &kem_schemes[index];
    drbg_init(&generator, answer_seed);
    /* NTRUEncrypt's published answers need its generator carried over from the key generation. */
    if (kem->prepare) {
        kem->prepare(KEYGEN);
    }
    return !kem->keypair(pk, sk) && !kem->enc(ct, sent, pk) && !kem->dec(received, ct, sk) &&
           !memcmp(pk, answers[index].pk, kem->pk_bytes) &&
           !memcmp(sk, answers[index].sk, kem->sk_bytes) &&
           !memcmp(ct, answers[index].ct, kem->ct_bytes) &&
           !memcmp(sent, answers[index].ss, kem->ss_bytes) &&
           !memcmp(received, answers[index].ss, kem->ss_bytes);
}
#endif

int main(void) {
    irq_setmask(0);
    irq_setie(1);
    uart_init();

    if (kemsoc_init()) {
        puts("the CFU is not the engine that this library was exported with:");
        puts(kemsoc_shortage());
    } else {
#if KEM_SCHEME_COUNT
        for (unsigned index = 0; index < KEM_SCHEME_COUNT; index++) {
            const char *verdict = is_correct(index) ? "correct" : "WRONG ANSWER";
            printf("%s: %s\n", kem_schemes[index].name, verdict);
        }
#endif
        check_others();
    }
    puts("done");
    return 0;
}
