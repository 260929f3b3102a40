/* What every function of the API does around its scheme's code, which is called the body.
 *
 * The guard keeps other calls out, keeps outputs apart from inputs, and cleans up after failures
 * and interrupts. With cold caches code size is time, so a public function holds only its tests
 * for overlap, in which the lengths are constants.
 */
#pragma once

#include "call/call.h"
#include "call/state.h"
#include "random/supply.h"

#define CALL_INLINE __attribute__((always_inline)) static inline
#define CALL_BUFFERS 4

/* A body takes up to four buffers, outputs first, and then one more word. It may declare fewer
 * parameters, which the calling conventions of all our targets allow. It must not be inlined,
 * since only its return takes the secrets out of the callee-saved registers. */
typedef int call_body(void *, void *, void *, void *, uintptr_t);
#define CALL_BODY(function) ((call_body *)(void (*)(void))(function))

/* What a body does with its arguments. A length of 0 stands for a buffer that is missing, or that
 * may overlap the others. */
typedef struct {
    call_body *body;
    size_t lengths[CALL_BUFFERS];
    uint8_t outputs;
    bool draws_coins;
} call_shape;

/* Run a body as the one call under way, or return KEMSOC_BUSY. If the engine or randombytes fails,
 * this zeroes `a_length` bytes of a and `b_length` bytes of b. */
int call_run(const void *a, const void *b, const void *c, const void *d, uintptr_t word,
             call_body *body, size_t a_length, size_t b_length);

/* The same with copies in place of the buffers that overlap. It may return KEMSOC_OVERLAP. */
__attribute__((cold)) int call_run_on_copies(const void *a, const void *b, const void *c,
                                             const void *d, uintptr_t word,
                                             const call_shape *shape);

CALL_INLINE bool call_overlap(const void *a, size_t a_length, const void *b, size_t b_length) {
    return (uintptr_t)a - (uintptr_t)b + a_length - 1 < a_length + b_length - 1;
}

/* Supplied coins are one more input of a call that draws them. */
CALL_INLINE bool call_overlaps_supply(const void *output, size_t length, const call_shape *shape) {
    return shape->draws_coins &&
           call_overlap(output, length, random_supply_state.next, random_supply_state.left);
}

/* The whole of a public function. `shape` should be a constant. */
CALL_INLINE int call_guarded(const void *a, const void *b, const void *c, const void *d,
                             uintptr_t word, const call_shape *shape) {
    const size_t *const length = shape->lengths;
    bool overlaps = call_overlaps_supply(a, length[0], shape) ||
                    (length[1] && call_overlap(a, length[0], b, length[1])) ||
                    (length[2] && call_overlap(a, length[0], c, length[2])) ||
                    (length[3] && call_overlap(a, length[0], d, length[3]));
    if (shape->outputs == 2) {
        overlaps = overlaps || call_overlaps_supply(b, length[1], shape) ||
                   (length[2] && call_overlap(b, length[1], c, length[2])) ||
                   (length[3] && call_overlap(b, length[1], d, length[3]));
    }
    if (overlaps) {
        return call_run_on_copies(a, b, c, d, word, shape);
    }
    return call_run(a, b, c, d, word, shape->body, length[0], shape->outputs == 2 ? length[1] : 0);
}
