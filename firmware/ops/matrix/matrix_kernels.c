/* The products keep 16 sums or factors in registers, which leaves room for only a few products at
 * once. So each goes in groups: loads, then multiplications, then additions, which hides the
 * latency of the first two. */
#include "ops/matrix/matrix_kernels.h"

#include "ops/common/compiler.h"

enum { ROWS = 8, GROUP = 2 };

void soft_copy_strided(int16_t *d, size_t d_step, const int16_t *a, size_t a_step, size_t count) {
    for (; count; count -= 2, d += 2 * d_step, a += 2 * a_step) {
        const int16_t first = a[0], second = a[a_step];
        d[0] = first, d[d_step] = second;
    }
}

INLINE void dot(int16_t *sums, const any_u16 *column, const any_u16 *v, size_t n, int vectors) {
    uint32_t total[2 * ROWS] = {0};
    const any_u16 *next = v + n, *const end = column + ROWS * n;
    do {
        const uint32_t x[2] = {*v++, vectors == 2 ? *next++ : 0};
        UNROLL for (int first = 0; first < ROWS; first += GROUP) {
            uint32_t product[2 * GROUP];
            UNROLL for (int i = 0; i < vectors * GROUP; i++) {
                product[i] = column[first + i / vectors] * x[i % vectors];
            }
            settle(product, vectors * GROUP);
            UNROLL for (int i = 0; i < vectors * GROUP; i++) {
                uint32_t *sum = &total[ROWS * (i % vectors) + first + i / vectors];
                pinned(*sum += product[i]);
            }
        }
        column += ROWS;
    } while (column != end);
    UNROLL for (int i = 0; i < vectors * ROWS; i++) sums[i] += total[i];
}

void soft_panel_dot(int16_t *sums, const int16_t *panel, const int16_t *v, size_t n) {
    dot(sums, (const any_u16 *)panel, (const any_u16 *)v, n, 1);
}

void soft_panel_dot_two(int16_t *sums, const int16_t *panel, const int16_t *v, size_t n) {
    dot(sums, (const any_u16 *)panel, (const any_u16 *)v, n, 2);
}

void soft_panel_outer_two(int16_t *panel, const int16_t *factors, const int16_t *v, size_t n) {
    uint32_t f[2 * ROWS];
    UNROLL for (int i = 0; i < 2 * ROWS; i++) f[i] = opaque(factors[i]);
    const int16_t *next = v + n, *const end = next;
    do {
        const uint32_t x = *v++, y = *next++;
        UNROLL for (int first = 0; first < ROWS; first += GROUP) {
            uint32_t term[3 * GROUP];
            UNROLL for (int i = 0; i < GROUP; i++) {
                term[i] = panel[first + i];
                term[GROUP + i] = f[first + i] * x;
                term[2 * GROUP + i] = f[ROWS + first + i] * y;
            }
            settle(term, 3 * GROUP);
            UNROLL for (int i = 0; i < GROUP; i++) {
                panel[first + i] = opaque(term[i] + term[GROUP + i]) + term[2 * GROUP + i];
            }
        }
        panel += ROWS;
    } while (v != end);
}

/* Two samples to a word. Bit 15 of x + (2^15 - 1 - entry) says that x is above the entry. */
void soft_sample_table(int16_t *d, const int16_t *table, size_t entries, size_t count) {
    enum { WORDS = 4, ONES = 0x00010001 };
    const uint32_t ones = opaque(ONES);
    for (any_u32 *words = (any_u32 *)d, *end = words + count / 2; words != end; words += WORDS) {
        uint32_t x[WORDS], above[WORDS] = {0};
        UNROLL for (int i = 0; i < WORDS; i++) x[i] = words[i] >> 1 & 0x7fff * ONES;
        for (size_t entry = 0; entry < entries; entry++) {
            const uint32_t rest = (uint32_t)(table[entry] ^ 0x7fff) * ones;
            UNROLL for (int i = 0; i < WORDS; i++) above[i] += (x[i] + rest) >> 15 & ones;
        }
        /* 2^15 - c with its top bit flipped is -c, and borrows nothing from the other half. */
        UNROLL for (int i = 0; i < WORDS; i++) {
            const uint32_t odd = opaque(words[i] & ones);
            words[i] = ((above[i] ^ odd * 0x7fff) + odd) ^ odd << 15;
        }
    }
}
