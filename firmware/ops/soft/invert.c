/* Inversion mod (2, Phi) and (3, Phi) by the divsteps of Bernstein and Yang, bit-sliced.
 *
 * f starts as Phi and g as the input, both reversed; v and w start as 0 and 1. Each step multiplies
 * v by x, cancels the constant term of g with a multiple of f, and divides g by x; w gains the same
 * multiple of v. When delta > 0 and g had a constant term, f and v take the old g and w. After
 * 2(n - 1) - 1 steps f is a constant and v / f is the reversed inverse.
 *
 * Step s needs only the low s + 2 terms of v and w, and as many terms of f and g as there are steps
 * left. That saves a quarter of the work.
 */
#include <stdbool.h>

#include "ops/soft/centre.h"
#include "ops/soft/poly.h"

/* 32 coefficients. Mod 2 there is no sign; mod 3 the sign of a zero may be either. */
typedef struct __attribute__((may_alias)) {
    uint32_t nonzero, negative;
} slice;

/* The same 32 coefficients of (f, g) or of (v, w). */
typedef struct __attribute__((may_alias)) {
    slice kept, cleared;
} pair;

_Static_assert(SOFT_INVERT_SCRATCH(32) == 2 * sizeof(pair), "two pairs for 32 coefficients");

/* What one step does, as masks. */
typedef struct {
    slice factor;
    uint32_t swap;
} decision;

INLINE slice load(const slice *from, bool ternary) {
    return (slice){from->nonzero, ternary ? from->negative : 0};
}

INLINE void store(slice *to, slice x, bool ternary) {
    to->nonzero = x.nonzero;
    if (ternary)
        to->negative = x.negative;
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

/* One step on the low `words` of (f, g), from the top down so that g can shift as it goes. */
INLINE void step_fg(pair *fg, size_t words, decision step, bool ternary) {
    slice carry = {0, 0};
    pair *p = fg + words;
    do {
        p--;
        pair x = {load(&p->kept, ternary), load(&p->cleared, ternary)};
        x = eliminate(x, step, ternary);
        slice g = x.cleared;
        x.cleared = (slice){g.nonzero >> 1 | carry.nonzero, g.negative >> 1 | carry.negative};
        carry = (slice){g.nonzero << 31, g.negative << 31};
        store(&p->kept, x.kept, ternary);
        store(&p->cleared, x.cleared, ternary);
    } while (p != fg);
}

INLINE void step_vw(pair *vw, size_t words, decision step, bool ternary) {
    slice carry = {0, 0};
    pair *p = vw;
    do {
        pair x = {load(&p->kept, ternary), load(&p->cleared, ternary)};
        slice v = x.kept;
        x.kept = (slice){v.nonzero << 1 | carry.nonzero, v.negative << 1 | carry.negative};
        carry = (slice){v.nonzero >> 31, v.negative >> 31};
        x = eliminate(x, step, ternary);
        store(&p->kept, x.kept, ternary);
        store(&p->cleared, x.cleared, ternary);
    } while (++p != vw + words);
}

INLINE size_t words_for(size_t terms, size_t n) { return ((terms < n ? terms : n) + 31) / 32; }

INLINE void divsteps(pair *fg, pair *vw, size_t n, bool ternary) {
    size_t steps = 2 * (n - 1) - 1;
    int32_t delta = 1;
    for (size_t s = 0; s < steps; s++) {
        decision step = decide(&delta, *fg);
        step_fg(fg, words_for(steps - s, n), step, ternary);
        step_vw(vw, words_for(s + 1, n), step, ternary);
    }
}

NOINLINE void divsteps_mod2(pair *fg, pair *vw, size_t n) { divsteps(fg, vw, n, false); }
NOINLINE void divsteps_mod3(pair *fg, pair *vw, size_t n) { divsteps(fg, vw, n, true); }

void soft_invert(int16_t *d, const int16_t *a, size_t n, uint32_t modulus, void *scratch) {
    size_t words = words_for(n, n);
    pair *fg = scratch, *vw = fg + words;

    /* Bit 0 of a centred coefficient says "not zero" and bit 1 "negative". */
    soft_mod_phi(d, a, n, modulus);
    const int16_t *in = d;
    for (size_t word = words; word--;) {
        size_t terms = n - 32 * word;
        slice g = {0, 0};
        for (size_t i = terms > 32 ? 32 : terms - 1; i; i--, in++) {
            g.nonzero = g.nonzero << 1 | (*in & 1);
            g.negative = g.negative << 1 | (*in >> 1 & 1);
        }
        fg[word] = (pair){{terms < 32 ? (1u << terms) - 1 : ~0u, 0}, g};
        vw[word] = (pair){{0, 0}, {word == 0, 0}};
    }

    uint32_t sign_mask = 0;
    if (modulus == 3) {
        divsteps_mod3(fg, vw, n);
        sign_mask = mask_of(fg->kept.negative);
    } else {
        divsteps_mod2(fg, vw, n);
    }

    int16_t *out = d + n - 1;
    *out = 0;
    for (; out != d; vw++) {
        uint32_t minus = (vw->kept.negative ^ sign_mask) & vw->kept.nonzero;
        uint32_t plus = vw->kept.nonzero ^ minus;
        for (int i = 0; i < 32 && out != d; i++, plus >>= 1, minus >>= 1)
            *--out = (int16_t)((plus & 1) - (minus & 1));
    }
}
