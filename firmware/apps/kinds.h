/* The kinds of scheme that a board serves. Each kind's code is in apps/PREFIX_board.c. */
#pragma once

#include "apps/frames.h"
#include "random/seeded.h"
#include "schemes/kem.h"

/* KINDS(X) is X(PREFIX, first, count) for each kind in the build, whose schemes are `count` from
 * place `first` in the board's list. That list's SCHEME_COUNT and OTHER_KINDS are generated. */
#include "other_kinds.h"
#if KEM_SCHEME_COUNT
#define KINDS(X) X(kem, 0, KEM_SCHEME_COUNT) OTHER_KINDS(X)
#else
#define KINDS(X) OTHER_KINDS(X)
#endif

/* The commands that are not one kind's own. */
enum { COMMAND_IDENTIFY = 0x01, COMMAND_SEED, COMMAND_KEYGEN };

#define BUFFER static _Alignas(32) uint8_t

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
KINDS(DECLARE_KIND)
