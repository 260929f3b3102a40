#include "apps/first_answers.h"

#include <stdio.h>
#include <string.h>

#include "apps/kinds.h"
#include "engine_constants.h"
#include "ops/hashing/sponge.h"
#include "self_test.h"

bool has_digest(const answer_part *parts, size_t count, const uint8_t *expected) {
    static const uint8_t rates[] = ENGINE_SPONGE_RATES, paddings[] = ENGINE_SPONGE_PADDINGS;
    soft_sponge sponge;
    uint8_t digest[32];
    soft_sponge_init(&sponge, rates[ENGINE_HASH_SHA3_256], paddings[ENGINE_HASH_SHA3_256]);
    for (size_t i = 0; i < count; i++) {
        soft_sponge_absorb(&sponge, parts[i].bytes, parts[i].length);
    }
    soft_sponge_squeeze(&sponge, digest, sizeof digest);
    return memcmp(digest, expected, sizeof digest) == 0;
}

bool check_first_answers(void) {
    bool good = true;
    puts("kemsoc " SELF_TEST_BUILD);
#define CHECK(prefix, first, count) good &= prefix##_check_first_answers();
    KINDS(CHECK)
    return good;
}

void print_verdict(bool passed) { puts(passed ? "self-test passed" : "SELF-TEST FAILED"); }
