/* Inversion mod (2, Phi) and (3, Phi) by the divsteps of Bernstein and Yang, bit-sliced.
 *
 * f starts as Phi and g as the input, both reversed; v and w start as 0 and 1. Each step multiplies
 * v by x, cancels the constant term of g with a multiple of f, and divides g by x; w gains the same
 * multiple of v. When delta > 0 and g had a constant term, f and v take the old g and w. After
 * 2(n - 1) - 1 steps f is a constant and v / f is the reversed inverse.
 *
 * Step s needs only the low s + 1 terms of v and w, and as many terms of f and g as there are steps
 * left. That saves a quarter of the work. The lowest terms decide several steps ahead, so each
 * pass over memory makes a batch of them. Steps beyond the last only multiply v by x.
 *
 * x^n - x - 1 takes the place of a Phi of n + 1 terms.
 */
#include <stdbool.h>

#include "ops/common/centre.h"
#include "ops/prime/prime_kernels.h"

/* 32 coefficients. Mod 2 there is no sign; mod 3 the sign of a zero may be either. */
typedef struct __attribute__((may_alias)) {
    uint32_t nonzero, negative;
} slice;

/* The same 32 coefficients of (f, g) or of (v, w). */
typedef struct __attribute__((may_alias)) {
    slice kept, cleared;
} pair;

enum { MAX_BATCH = 4 };

/* v has n - 1 terms, moved up by the surplus steps. */
#define TERMS(n) ((n) - 1 + MAX_BATCH - 1)

_Static_assert(SOFT_INVERT_SCRATCH(30) == 2 * sizeof(pair) && TERMS(30) == 32 &&
                   SOFT_INVERT_SCRATCH(31) == 4 * sizeof(pair),
               "two pairs for every 32 terms");

/* What one step does, as masks. */
typedef struct {
    slice factor;
    uint32_t swap;
} decision;

INLINE pair load(const pair *from, bool ternary) {
    return ternary ? *from : (pair){{from->kept.nonzero, 0}, {from->cleared.nonzero, 0}};
}

INLINE void store(pair *to, pair x, bool ternary) {
    to->kept.nonzero = x.kept.nonzero;
    to->cleared.nonzero = x.cleared.nonzero;
    if (ternary) {
        to->kept.negative = x.kept.negative;
        to->cleared.negative = x.cleared.negative;
    }
}

INLINE decision decide(int32_t *delta, pair low) {
    decision step;
    step.factor.nonzero = mask_of(low.cleared.nonzero);
    step.factor.negative = mask_of(~(low.kept.negative ^ low.cleared.negative));
    step.swap = opaque((uint32_t)(-*delta >> 31)) & step.factor.nonzero;
    *delta = (int32_t)(((uint32_t)*delta ^ step.swap) - step.swap) + 1;
    return step;
}

/* cleared += factor * kept, and on a swap kept = the old cleared. The textbook step differs from
 * this by a unit, which scales g and w alike and so cancels in v / f. */
INLINE pair eliminate(pair x, decision step, bool ternary) {
    slice f = x.kept, g = x.cleared;
    uint32_t added = f.nonzero & step.factor.nonzero;
    x.cleared.nonzero = g.nonzero ^ added;
    if (!ternary) {
        x.kept.nonzero = f.nonzero ^ (x.cleared.nonzero & step.swap);
        return x;
    }
    /* g changes sign where it is added to its equal, or is zero and had the other sign. */
    uint32_t signs = f.negative ^ g.negative;
    uint32_t flip = added & (signs ^ step.factor.negative ^ g.nonzero);
    x.cleared.nonzero |= flip;
    x.cleared.negative = g.negative ^ flip;
    x.kept.nonzero = f.nonzero ^ ((f.nonzero ^ g.nonzero) & step.swap);
    x.kept.negative = f.negative ^ (signs & step.swap);
    return x;
}

/* A step on one pair of (f, g). `carry` brings bit 0 of g down from the pair above. */
INLINE pair step_fg(pair x, slice *carry, decision step, bool ternary) {
    x = eliminate(x, step, ternary);
    slice g = x.cleared;
    x.cleared = (slice){g.nonzero >> 1 | carry->nonzero, g.negative >> 1 | carry->negative};
    *carry = (slice){g.nonzero << 31, g.negative << 31};
    return x;
}

/* A step on one pair of (v, w). `carry` brings bit 31 of v up from the pair below. */
INLINE pair step_vw(pair x, slice *carry, decision step, bool ternary) {
    slice v = x.kept;
    x.kept = (slice){v.nonzero << 1 | carry->nonzero, v.negative << 1 | carry->negative};
    *carry = (slice){v.nonzero >> 31, v.negative >> 31};
    return eliminate(x, step, ternary);
}

INLINE size_t pairs_for(size_t terms, size_t limit) {
    return ((terms < limit ? terms : limit) + 31) / 32;
}

typedef struct {
    size_t surplus; /* steps that only filled the last batch */
    int32_t delta;  /* the surplus plus twice the degree of the greatest common divisor */
} outcome;

INLINE outcome divsteps(pair *fg, pair *vw, size_t n, bool ternary, int batch) {
    size_t needed = 2 * (n - 1) - 1, done = 0;
    int32_t delta = 1;
    for (; done < needed; done += batch) {
        decision steps[MAX_BATCH];
        pair x = load(fg, ternary);
        UNROLL for (int s = 0; s < batch; s++) {
            steps[s] = decide(&delta, x);
            x = step_fg(x, &(slice){0, 0}, steps[s], ternary);
        }

        slice down[MAX_BATCH] = {0};
        pair *p = fg + pairs_for(needed - done + MAX_BATCH, n);
        do {
            x = load(--p, ternary);
            UNROLL for (int s = 0; s < batch; s++) x = step_fg(x, &down[s], steps[s], ternary);
            store(p, x, ternary);
        } while (p != fg);

        slice up[MAX_BATCH] = {0};
        pair *end = vw + pairs_for(done + batch, TERMS(n));
        p = vw;
        do {
            x = load(p, ternary);
            UNROLL for (int s = 0; s < batch; s++) x = step_vw(x, &up[s], steps[s], ternary);
            store(p, x, ternary);
        } while (++p != end);
    }
    return (outcome){done - needed, delta};
}

/* The batches are as long as the registers can hold masks and carries for. */
NOINLINE outcome divsteps_mod2(pair *fg, pair *vw, size_t n) {
    return divsteps(fg, vw, n, false, 4);
}
NOINLINE outcome divsteps_mod3(pair *fg, pair *vw, size_t n) {
    return divsteps(fg, vw, n, true, 3);
}

/* f = Phi, and g = the n - 1 centred coefficients of a, reversed. Bit 0 of a coefficient says "not
 * zero" and bit 1 "negative". */
INLINE void slice_inputs(pair *fg, const int16_t *a, size_t n) {
    for (size_t index = pairs_for(n, n); index--;) {
        size_t terms = n - 32 * index;
        slice g = {0, 0};
        for (const int16_t *end = a + (terms > 32 ? 32 : terms - 1); a != end; a++) {
            g.nonzero = g.nonzero << 1 | (*a & 1);
            g.negative = g.negative << 1 | (*a >> 1 & 1);
        }
        fg[index] = (pair){{terms < 32 ? (1u << terms) - 1 : ~0u, 0}, g};
    }
}

/* d = the n - 1 terms of v from `skip` upwards, reversed, and negated if `negate` is all ones. */
INLINE void unslice_result(int16_t *d, const pair *vw, size_t n, size_t skip, uint32_t negate) {
    int16_t *out = d + n - 1;
    for (; out != d; vw++, skip = 0) {
        uint32_t minus = ((vw->kept.negative ^ negate) & vw->kept.nonzero) >> skip;
        uint32_t plus = vw->kept.nonzero >> skip ^ minus;
        const int16_t *end = (size_t)(out - d) > 32 - skip ? out - (32 - skip) : d;
        for (; out != end; plus >>= 1, minus >>= 1)
            *--out = (int16_t)((plus & 1) - (minus & 1));
    }
}

/* v = 0 and w = 1, which follow f and g in the scratch space. */
INLINE pair *start_cofactors(pair *fg, size_t n) {
    size_t pairs = (TERMS(n) + 31) / 32;
    pair *vw = fg + pairs;
    for (size_t i = 0; i < pairs; i++)
        vw[i] = (pair){{0, 0}, {i == 0, 0}};
    return vw;
}

void soft_invert(int16_t *d, const int16_t *a, size_t n, uint32_t modulus, void *scratch) {
    pair *fg = scratch;
    soft_mod_phi(d, a, n, modulus);
    slice_inputs(fg, d, n);
    pair *vw = start_cofactors(fg, n);

    outcome end = modulus == 3 ? divsteps_mod3(fg, vw, n) : divsteps_mod2(fg, vw, n);
    d[n - 1] = 0;
    unslice_result(d, vw, n, end.surplus, mask_of(fg->kept.negative));
}

uint32_t soft_prime_invert3(int16_t *d, const int16_t *a, size_t n, void *scratch) {
    pair *fg = scratch;
    slice_inputs(fg, a, n + 1);
    /* Reversed, the modulus is 1 - x^(n-1) - x^n. */
    for (size_t i = 0; i <= n / 32; i++)
        fg[i].kept = (slice){i == 0, 0};
    for (size_t k = n - 1; k <= n; k++) {
        fg[k / 32].kept.nonzero |= 1u << k % 32;
        fg[k / 32].kept.negative |= 1u << k % 32;
    }
    pair *vw = start_cofactors(fg, n + 1);

    outcome end = divsteps_mod3(fg, vw, n + 1);
    unslice_result(d, vw, n + 1, end.surplus, mask_of(fg->kept.negative));
    return (size_t)end.delta == end.surplus;
}
