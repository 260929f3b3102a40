/* Inversion mod (q, x^n - x - 1) by the divsteps of Bernstein and Yang, two at a time.
 *
 * f starts as the modulus and g as the input, both reversed; v and w start as 0 and 1. A step
 * cancels the constant term of g against f and divides g by x. When delta > 0 and g had a constant
 * term, f takes the old g. (v, w) undergoes just the same, and so grows towards negative powers of
 * x. After 2n - 1 steps f is a constant, and the terms of v / f from x^(1 - n) downwards are the
 * inverse. Further steps change neither.
 *
 * delta is odd before every other step. If the step after such a one swaps, the one itself found
 * no constant term and only divided g by x. So two steps take three products and one reduction:
 *
 *     kept = f or g,    new f = kept or g / x,    new g = (a g + b f + c x kept) / x^2.
 *
 * Only as many terms of f and g matter as there are steps left, and only the lowest n or so of v
 * and w. All coefficients stay in [0, q).
 */
#include "ops/common/modular.h"

/* The same coefficient of (f, g) or of (v, w). */
typedef struct __attribute__((may_alias)) {
    uint16_t f, g;
} term;

/* Two steps: a, b and c as fractions, and the masks of the two choices. */
typedef struct __attribute__((may_alias)) {
    uint32_t a, b, c, first_swap, second_swap;
} decision;

/* A sweep over memory makes STEPS steps, on blocks of TERMS terms. (f, g) gets SWEEPS of them and
 * then (v, w) does, because the data cache holds only one of the two. */
enum { STAGES = 2, STEPS = 2 * STAGES, TERMS = 4, SWEEPS = 12 };

/* A sweep writes STEPS terms below its range, and reads up to this many above the last one. */
enum { MARGIN = STEPS + TERMS + 2 };

#define TOTAL_STEPS(n) ((2 * (n) - 1 + STEPS - 1) / STEPS * STEPS)
#define FG_TERMS(n) (STEPS + (n) + 1 + MARGIN)
#define VW_TERMS(n) (TOTAL_STEPS(n) + 1 + MARGIN)

_Static_assert(SOFT_PRIME_INVERT_SCRATCH(3) ==
                   SWEEPS * STAGES * sizeof(decision) + (FG_TERMS(3) + VW_TERMS(3)) * sizeof(term),
               "the scratch space holds the decisions and both pairs");

INLINE uint32_t choose(uint32_t mask, uint32_t if_clear, uint32_t if_set) {
    return if_clear ^ ((if_clear ^ if_set) & mask);
}

/* Advances delta, and returns the mask of the swap. */
INLINE uint32_t swaps(int32_t *delta, uint32_t constant_term) {
    uint32_t swap = opaque((uint32_t)((-*delta & -(int32_t)constant_term) >> 31));
    *delta = (int32_t)(((uint32_t)*delta ^ swap) - swap) + 1;
    return swap;
}

INLINE decision decide(soft_prime q, int32_t *delta, const uint32_t *f, const uint32_t *g) {
    decision d;
    d.first_swap = swaps(delta, g[0]);
    uint32_t kept = choose(d.first_swap, f[0], g[0]);
    uint32_t next = residue(q, fraction_above(q, f[0] * g[1] + (q.q - g[0]) * f[1]));
    d.second_swap = swaps(delta, next);
    d.a = fraction_above(q, kept * f[0]);
    d.b = fraction_above(q, kept * (q.q - g[0]));
    d.c = fraction_above(q, q.q - next);
    return d;
}

/* What a stage remembers of the term before. */
typedef struct {
    uint32_t kept, f;
} history;

/* Takes term j of f and g, and gives term j - 2 of the new ones. The fraction is too large by less
 * than 6q, and a step is more than 16q. */
INLINE void advance(soft_prime q, decision d, history *h, uint32_t *f, uint32_t *g) {
    uint32_t fraction = d.a * *g + d.b * *f + d.c * h->kept;
    history next = {choose(d.first_swap, *f, *g), choose(d.second_swap, h->kept, *g)};
    *f = h->f;
    *g = residue(q, fraction);
    *h = next;
}

/* The lowest terms decide a whole sweep. */
NOINLINE void plan_sweep(decision *plan, int32_t *delta, const term *fg, const soft_prime *q) {
    uint32_t f[STEPS], g[STEPS];
    UNROLL for (int j = 0; j < STEPS; j++) {
        f[j] = fg[j].f;
        g[j] = fg[j].g;
    }
    UNROLL for (int s = 0; s < STAGES; s++) {
        decision d = plan[s] = decide(*q, delta, f + 2 * s, g + 2 * s);
        history h = {0, 0};
        UNROLL for (int j = 2 * s; j < STEPS; j++) advance(*q, d, &h, &f[j], &g[j]);
    }
}

/* Ends the work on a term here. GCC otherwise mixes several and spills. */
INLINE void hold(const uint32_t *f, const uint32_t *g, const history *h) {
    __asm__ volatile(""
                     :
                     : "r"(f[0]), "r"(g[0]), "r"(f[1]), "r"(g[1]), "r"(h[0].kept), "r"(h[0].f),
                       "r"(h[1].kept), "r"(h[1].f)
                     : "memory");
}

/* Reads at least `count` terms from p upwards, and writes each STEPS places lower. The load, the
 * first stage and the second stage are each one term apart, so that none waits for another. */
NOINLINE void sweep(term *p, size_t count, const decision *plan, uint32_t modulus) {
    const soft_prime q = {.q = modulus};
    const decision first = plan[0], second = plan[1];
    history h[STAGES] = {0};
    uint32_t f[2] = {p[0].f, p[1].f}, g[2] = {p[0].g, p[1].g};
    advance(q, first, &h[0], &f[0], &g[0]);
    for (const term *end = p + count; p < end; p += TERMS) {
        UNROLL for (int j = 0; j < TERMS; j++) {
            advance(q, second, &h[1], &f[0], &g[0]);
            p[j - STEPS].f = (uint16_t)f[0];
            advance(q, first, &h[0], &f[1], &g[1]);
            p[j - STEPS].g = (uint16_t)g[0];
            f[0] = f[1];
            g[0] = g[1];
            f[1] = p[j + 2].f;
            g[1] = p[j + 2].g;
            hold(f, g, h);
        }
    }
}

/* x^(q - 2). The exponent is public. */
INLINE uint32_t reciprocal(soft_prime q, uint32_t x) {
    uint32_t power = 1;
    for (uint32_t exponent = q.q - 2; exponent; exponent >>= 1, x = product_mod(q, x, x)) {
        if (exponent & 1)
            power = product_mod(q, power, x);
    }
    return power;
}

INLINE size_t least(size_t x, size_t y) { return x < y ? x : y; }

void soft_prime_invert(int16_t *d, const int16_t *a, size_t n, const soft_prime *q, void *scratch) {
    size_t total = TOTAL_STEPS(n);
    decision *plans = scratch;
    term *terms = (term *)(plans + SWEEPS * STAGES);
    term *fg = terms + STEPS, *vw = terms + FG_TERMS(n) + total; /* both at x^0 */
    for (size_t i = 0; i < FG_TERMS(n) + VW_TERMS(n); i++)
        ((any_u32 *)terms)[i] = 0;
    fg[0].f = vw[0].g = 1;
    fg[n - 1].f = fg[n].f = (uint16_t)(q->q - 1);
    for (size_t i = 0; i < n; i++)
        fg[n - 1 - i].g = (uint16_t)(a[i] + (q->q & opaque((uint32_t)(a[i] >> 15))));

    int32_t delta = 1;
    for (size_t start = 0; start < total; start += SWEEPS * STEPS) {
        size_t end = least(start + SWEEPS * STEPS, total);
        decision *plan = plans;
        for (size_t done = start; done < end; done += STEPS, plan += STAGES) {
            plan_sweep(plan, &delta, fg, q);
            sweep(fg, least(total - done, n + 1) + STEPS, plan, q->q);
        }
        plan = plans;
        for (size_t done = start; done < end; done += STEPS, plan += STAGES)
            sweep(vw - done, least(done + 1 + STEPS, total - n + 2), plan, q->q);
    }

    const soft_prime modulus = *q;
    uint32_t scale = fraction_above(modulus, reciprocal(modulus, fg[0].f));
    const term *v = vw - (n - 1);
    for (size_t i = 0; i < n; i++, v--)
        d[i] = (int16_t)centred_residue(modulus, v->f * scale);
}
