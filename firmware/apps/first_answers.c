#include "apps/first_answers.h"

#include <stdio.h>
#include <string.h>

#include "apps/kinds.h"
#include "engine_constants.h"
#include "ops/soft/sponge.h"
#include "random/known_answer.h"
#include "self_test.h"

#if KEM_SCHEME_COUNT
/* SHA3-256(pk, sk, ct, ss, ss again), in software so that a faulty engine cannot hide itself. */
static bool is_expected(const kem_scheme *scheme, const exchange_buffers *b,
                        const uint8_t *expected) {
    static const uint8_t rates[] = ENGINE_SPONGE_RATES, paddings[] = ENGINE_SPONGE_PADDINGS;
    soft_sponge sponge;
    uint8_t digest[32];
    soft_sponge_init(&sponge, rates[ENGINE_HASH_SHA3_256], paddings[ENGINE_HASH_SHA3_256]);
    soft_sponge_absorb(&sponge, b->pk, scheme->pk_bytes);
    soft_sponge_absorb(&sponge, b->sk, scheme->sk_bytes);
    soft_sponge_absorb(&sponge, b->ct, scheme->ct_bytes);
    soft_sponge_absorb(&sponge, b->ss, scheme->ss_bytes);
    soft_sponge_absorb(&sponge, b->decapsulated, scheme->ss_bytes);
    soft_sponge_squeeze(&sponge, digest, sizeof digest);
    return memcmp(digest, expected, sizeof digest) == 0;
}

static bool test(const kem_scheme *scheme, const exchange_buffers *buffers,
                 const uint8_t *expected) {
    uint32_t cycles[OPERATIONS];
    bool good = true;
    randombytes_init(self_test_seed);
    for (unsigned operation = 0; operation < OPERATIONS; operation++) {
        const exchange_result result = exchange_run(scheme, operation, buffers, true);
        cycles[operation] = result.cycles;
        good &= result.status == 0;
    }
    if (!good || !is_expected(scheme, buffers, expected)) {
        printf("%s: WRONG ANSWER\n", scheme->name);
        return false;
    }
    printf("%s: correct; cycles: keygen %lu, encaps %lu, decaps %lu\n", scheme->name,
           (unsigned long)cycles[KEYGEN], (unsigned long)cycles[ENCAPS],
           (unsigned long)cycles[DECAPS]);
    return true;
}
#endif

bool check_first_answers(const exchange_buffers *buffers) {
    bool good = true;
    puts("kemsoc " SELF_TEST_BUILD);
#if KEM_SCHEME_COUNT
    for (unsigned i = 0; i < KEM_SCHEME_COUNT; i++) {
        good &= test(&kem_schemes[i], buffers, self_test_digests[i]);
    }
#else
    (void)buffers;
#endif
#define CHECK(prefix, first, count) good &= prefix##_check_first_answers();
    OTHER_KINDS(CHECK)
    return good;
}

void print_verdict(bool passed) { puts(passed ? "self-test passed" : "SELF-TEST FAILED"); }
