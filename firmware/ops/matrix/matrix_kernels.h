/* Matrix kernels modulo 2^16, and sampling by a table, in portable C.
 *
 * A panel has 8 rows and n columns, and lies column by column; n is at least 1. Branches and
 * addresses depend only on sizes and pointers.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* d[i * d_step] = a[i * a_step], for an even count. */
void soft_copy_strided(int16_t *d, size_t d_step, const int16_t *a, size_t a_step, size_t count);

/* sums[k] += the product of the panel's row k and the n entries of v, for k below 8. */
void soft_panel_dot(int16_t *sums, const int16_t *panel, const int16_t *v, size_t n);

/* The same for two vectors that lie end to end, and 16 sums. */
void soft_panel_dot_two(int16_t *sums, const int16_t *panel, const int16_t *v, size_t n);

/* panel[k][j] += factors[k] * v[j] + factors[8 + k] * v[n + j] */
void soft_panel_outer_two(int16_t *panel, const int16_t *factors, const int16_t *v, size_t n);

/* Each unsigned word w of d becomes the number of the table's entries below floor(w / 2), negated
 * if w is odd. Entries lie from 0 to 2^15 - 1. d is 4-byte aligned, and `count` a multiple of 8. */
void soft_sample_table(int16_t *d, const int16_t *table, size_t entries, size_t count);
