/* The self-test: each scheme's first known answer. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Print the banner and each scheme's cycles, and return whether all were right. randombytes must
 * read the known-answer generator. */
bool check_first_answers(void);

void print_verdict(bool passed);

typedef struct {
    const uint8_t *bytes;
    size_t length;
} answer_part;

/* Whether the parts, end to end, have this SHA3-256 digest. It is computed in software, so that a
 * faulty engine cannot hide itself. */
bool has_digest(const answer_part *parts, size_t count, const uint8_t *expected);
