/* The number-theoretic transform, several layers to a pass over memory, and its products.
 *
 * A twiddle is stored as a fraction, so that multiplying by it and reducing take two instructions
 * (modular.h). That is exact for operands from 0 to 2^32 / q, which is at least 25 q.
 */
#include "ops/ntt/ntt_kernels.h"

#include "ops/common/modular.h"

enum { MOST_LAYERS = 4, MOST_POINTS = 1 << MOST_LAYERS };

/* The twiddles of a pass form a subtree of the table, from `node` down. Seven stay in registers;
 * fifteen would not, and are read as they are needed. */
typedef struct {
    const uint32_t *row[MOST_LAYERS];
    uint32_t held[MOST_POINTS];
} subtree;

INLINE void open_subtree(subtree *tree, const uint32_t *twiddles, size_t node, int layers) {
    UNROLL for (int layer = 0; layer < layers; layer++) {
        tree->row[layer] = twiddles + (node << layer);
        UNROLL for (int i = 0; i < 1 << layer; i++) {
            tree->held[(1 << layer) + i] = tree->row[layer][i];
        }
    }
}

INLINE uint32_t twiddle(const subtree *tree, int layers, int layer, int i) {
    return layers < MOST_LAYERS ? tree->held[(1 << layer) + i] : tree->row[layer][i];
}

/* The lower point of butterfly k, among points that are `gap` apart. */
INLINE int lower_point(int k, int gap) { return k / gap * 2 * gap + k % gap; }

/* Butterflies go in fours, whose steps hide each other's latency and still fit the registers. */
INLINE int batch_of(int layers) { return layers < 3 ? 2 : 4; }

/* Cooley-Tukey butterflies on points `stride` apart. Every output is the first point plus or minus
 * a centred product for each layer, so that point alone is reduced, into [2q, 3q). */
INLINE void forward_pass(any_u16 *d, const any_u16 *a, const soft_ntt *ntt, size_t n, int layers,
                         size_t stride) {
    const int points = 1 << layers, batch = batch_of(layers);
    const size_t span = stride << layers, blocks = n / span;
    const soft_prime q = ntt->modulus;
    const uint32_t one = opaque(q.unit + 1), bias = opaque(2 * q.q);
    const uint32_t *const twiddles = ntt->twiddles;
    for (size_t node = blocks; node < 2 * blocks; node++, a += span - stride, d += span - stride) {
        subtree tree;
        open_subtree(&tree, twiddles, node, layers);
        for (const any_u16 *end = a + stride; a != end; a++, d++) {
            uint32_t x[MOST_POINTS];
            UNROLL for (int i = 0; i < points; i++) x[i] = a[i * stride];
            x[0] = residue(q, x[0] * one);
            /* These have products taken from them before they are multiplied. */
            UNROLL for (int i = 0; i < points / 2; i++) x[i] += bias;
            UNROLL for (int layer = 0; layer < layers; layer++) {
                const int gap = points / 2 >> layer;
                UNROLL for (int first = 0; first < points / 2; first += batch) {
                    uint32_t t[4];
                    UNROLL for (int k = first; k < first + batch; k++) {
                        t[k - first] =
                            x[lower_point(k, gap) + gap] * twiddle(&tree, layers, layer, k / gap);
                    }
                    settle(t, batch);
                    UNROLL for (int i = 0; i < batch; i++) {
                        t[i] = (uint32_t)((int64_t)(int32_t)t[i] * (int32_t)q.q >> 32);
                    }
                    settle(t, batch);
                    UNROLL for (int k = first; k < first + batch; k++) {
                        const int low = lower_point(k, gap);
                        x[low + gap] = x[low] - t[k - first];
                        x[low] += t[k - first];
                    }
                    settle(x, points);
                }
            }
            UNROLL for (int i = 0; i < points; i++) d[i * stride] = (uint16_t)x[i];
        }
    }
}

/* Gentleman-Sande butterflies, on inputs and outputs below 2q. A twiddle's inverse is minus the one
 * opposite it in its row. Differences are signed, so their fractions get half a step of bias, which
 * serves within 2^31 / q of zero. The last pass scales as it reduces. */
INLINE void inverse_pass(any_u16 *d, const any_u16 *a, const soft_ntt *ntt, size_t n, int layers,
                         size_t stride) {
    const int points = 1 << layers, batch = batch_of(layers);
    const size_t span = stride << layers, blocks = n / span;
    const soft_prime q = ntt->modulus;
    const uint32_t factor = opaque(blocks == 1 ? ntt->scale : q.unit + 1), bias = q.unit / 2;
    const int reduced = blocks == 1 ? points : points / 4;
    const uint32_t *const twiddles = ntt->twiddles;
    for (size_t node = 2 * blocks; node-- > blocks; a += span - stride, d += span - stride) {
        subtree tree;
        open_subtree(&tree, twiddles, node, layers);
        for (const any_u16 *end = a + stride; a != end; a++, d++) {
            uint32_t x[MOST_POINTS];
            UNROLL for (int i = 0; i < points; i++) x[i] = a[i * stride];
            UNROLL for (int layer = layers - 1; layer >= 0; layer--) {
                const int gap = points / 2 >> layer;
                UNROLL for (int first = 0; first < points / 2; first += batch) {
                    UNROLL for (int k = first; k < first + batch; k++) {
                        const int low = lower_point(k, gap), opposite = (1 << layer) - 1 - k / gap;
                        const uint32_t difference = x[low + gap] - x[low];
                        x[low] += x[low + gap];
                        x[low + gap] =
                            residue(q, difference * twiddle(&tree, layers, layer, opposite) + bias);
                    }
                    settle(x, points);
                }
            }
            UNROLL for (int i = 0; i < points; i++) {
                d[i * stride] = (uint16_t)(i < reduced ? residue(q, x[i] * factor) : x[i]);
            }
        }
    }
}

#define FORWARD(from, n, layers, stride)                                                           \
    forward_pass((any_u16 *)d, (const any_u16 *)from, ntt, n, layers, stride)
#define INVERSE(from, n, layers, stride)                                                           \
    inverse_pass((any_u16 *)d, (const any_u16 *)from, ntt, n, layers, stride)

void soft_ntt_forward7(int16_t *d, const int16_t *a, const soft_ntt *ntt) {
    FORWARD(a, 256, 3, 32);
    FORWARD(d, 256, 4, 2);
}

void soft_ntt_forward8(int16_t *d, const int16_t *a, const soft_ntt *ntt) {
    FORWARD(a, 256, 4, 16);
    FORWARD(d, 256, 4, 1);
}

void soft_ntt_forward9(int16_t *d, const int16_t *a, const soft_ntt *ntt) {
    FORWARD(a, 512, 3, 64);
    FORWARD(d, 512, 3, 8);
    FORWARD(d, 512, 3, 1);
}

void soft_ntt_forward10(int16_t *d, const int16_t *a, const soft_ntt *ntt) {
    FORWARD(a, 1024, 3, 128);
    FORWARD(d, 1024, 3, 16);
    FORWARD(d, 1024, 4, 1);
}

void soft_ntt_inverse7(int16_t *d, const int16_t *a, const soft_ntt *ntt) {
    INVERSE(a, 256, 4, 2);
    INVERSE(d, 256, 3, 32);
}

void soft_ntt_inverse8(int16_t *d, const int16_t *a, const soft_ntt *ntt) {
    INVERSE(a, 256, 4, 1);
    INVERSE(d, 256, 4, 16);
}

void soft_ntt_inverse9(int16_t *d, const int16_t *a, const soft_ntt *ntt) {
    INVERSE(a, 512, 3, 1);
    INVERSE(d, 512, 3, 8);
    INVERSE(d, 512, 3, 64);
}

/* The differences in a pass of four layers reach 16 q, which is too far for q = 12289. */
void soft_ntt_inverse10(int16_t *d, const int16_t *a, const soft_ntt *ntt) {
    INVERSE(a, 1024, 2, 1);
    INVERSE(d, 1024, 2, 4);
    INVERSE(d, 1024, 3, 16);
    INVERSE(d, 1024, 3, 128);
}

/* An index's top three and bottom three bits change places, mirrored, around a mirrored middle. */
void soft_bit_reverse(int16_t *d, const int16_t *a, size_t n) {
    static const uint8_t mirror[8] = {0, 4, 2, 6, 1, 5, 3, 7};
    const size_t eighth = n / 8;
    for (size_t middle = 0, mirrored = 0; middle < eighth; middle += 8) {
        for (size_t top = 0; top < 8; top++) {
            const int16_t *from = a + top * eighth + middle;
            int16_t *to = d + mirrored + mirror[top], x[8];
            UNROLL for (int i = 0; i < 8; i++) x[i] = from[mirror[i]];
            UNROLL for (int i = 0; i < 8; i++, to += eighth) *to = x[i];
        }
        size_t bit = eighth / 2;
        for (; mirrored & bit; bit /= 2)
            mirrored ^= bit;
        mirrored |= bit;
    }
}

/* Four sums, each brought below 2q by Barrett's method. */
INLINE void store_sums(any_u16 *d, uint32_t *sum, bool accumulate, soft_prime q) {
    UNROLL for (int i = 0; i < 4; i++) sum[i] += accumulate ? d[i] : 0;
    UNROLL for (int i = 0; i < 4; i++) d[i] = (uint16_t)(sum[i] - high_half(sum[i], q.unit) * q.q);
}

INLINE void product(any_u16 *d, const any_u16 *a, const any_u16 *b, bool accumulate, size_t n,
                    soft_prime q) {
    for (const any_u16 *end = a + n; a != end; a += 4, b += 4, d += 4) {
        uint32_t sum[4];
        UNROLL for (int i = 0; i < 4; i++) sum[i] = (uint32_t)a[i] * b[i];
        store_sums(d, sum, accumulate, q);
    }
}

void soft_ntt_product(int16_t *d, const int16_t *a, const int16_t *b, bool accumulate, size_t n,
                      const soft_ntt *ntt) {
    if (accumulate)
        product((any_u16 *)d, (const any_u16 *)a, (const any_u16 *)b, true, n, ntt->modulus);
    else
        product((any_u16 *)d, (const any_u16 *)a, (const any_u16 *)b, false, n, ntt->modulus);
}

/* Neighbouring pairs are taken modulo x^2 - w and x^2 + w, for a twiddle w of the last layer. */
INLINE void pair_product(any_u16 *d, const any_u16 *a, const any_u16 *b, bool accumulate,
                         const soft_ntt *ntt) {
    const soft_prime q = ntt->modulus;
    for (const uint32_t *w = ntt->twiddles + 64, *end = w + 64; w != end; w++) {
        uint32_t x[4], y[4];
        UNROLL for (int i = 0; i < 4; i++) x[i] = a[i], y[i] = b[i];
        uint32_t sum[4] = {
            x[0] * y[0] + x[1] * residue(q, y[1] * *w),
            x[0] * y[1] + x[1] * y[0],
            x[2] * y[2] + x[3] * (q.q - residue(q, y[3] * *w)),
            x[2] * y[3] + x[3] * y[2],
        };
        store_sums(d, sum, accumulate, q);
        a += 4, b += 4, d += 4;
    }
}

void soft_ntt_pair_product(int16_t *d, const int16_t *a, const int16_t *b, bool accumulate,
                           const soft_ntt *ntt) {
    if (accumulate)
        pair_product((any_u16 *)d, (const any_u16 *)a, (const any_u16 *)b, true, ntt);
    else
        pair_product((any_u16 *)d, (const any_u16 *)a, (const any_u16 *)b, false, ntt);
}

/* Two coefficients to a word: no half carries into the other. */
INLINE void combine(any_u32 *d, const any_u32 *a, const any_u32 *b, size_t n, bool subtract,
                    uint32_t bias) {
    for (const any_u32 *end = a + n / 2; a != end; a += 4, b += 4, d += 4) {
        uint32_t x[4];
        UNROLL for (int i = 0; i < 4; i++) x[i] = a[i] + (subtract ? bias - b[i] : b[i]);
        UNROLL for (int i = 0; i < 4; i++) d[i] = x[i];
    }
}

void soft_lazy_add(int16_t *d, const int16_t *a, const int16_t *b, size_t n) {
    combine((any_u32 *)d, (const any_u32 *)a, (const any_u32 *)b, n, false, 0);
}

void soft_lazy_subtract(int16_t *d, const int16_t *a, const int16_t *b, size_t n, uint32_t q) {
    combine((any_u32 *)d, (const any_u32 *)a, (const any_u32 *)b, n, true, q << 16 | q);
}
