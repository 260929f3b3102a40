/* A board's schemes that are not KEMs. Each kind's code is in apps/PREFIX_board.c. */
#pragma once

#include "apps/frames.h"
#include "random/seeded.h"

/* Generated: OTHER_KINDS(X), which is X(PREFIX, first, count) for each kind in the build, whose
 * schemes are `count` from place `first` in the board's list; and that list's SCHEME_COUNT. */
#include "other_kinds.h"

/* Has randombytes read the known-answer generator from this seed, until the request ends. */
void board_use_known_answers(const uint8_t *known_seed);

/* check_first_answers  prints a line for each scheme, and returns whether all were right
 * expect               says where the payload of a request goes, or why it is not wanted
 * perform              runs it; randombytes reads `generator`, and aborts if that has no seed
 *
 * `scheme` counts from the kind's first. Static variables are zeroed after each request. */
#define DECLARE_KIND(prefix, first, count)                                                         \
    bool prefix##_check_first_answers(void);                                                       \
    frame_status prefix##_expect(const frame_header *request, unsigned scheme, frame_payload *in); \
    frame_status prefix##_perform(const frame_header *request, unsigned scheme,                    \
                                  const seeded_generator *generator, frame_payload *out);
OTHER_KINDS(DECLARE_KIND)
