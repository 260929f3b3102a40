/* The self-test: each scheme's first known answer. */
#pragma once

#include <stdbool.h>

/* Print the banner and each scheme's cycles, and return whether all were right. randombytes must
 * read the known-answer generator. */
bool check_first_answers(void);

void print_verdict(bool passed);
