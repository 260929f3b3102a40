/* The self-test: each scheme's first known answer. */
#pragma once

#include "apps/exchange.h"

/* Print the banner, each scheme's cycles and the verdict, which is also returned. randombytes must
 * read the known-answer generator. */
bool check_first_answers(const exchange_buffers *buffers);
