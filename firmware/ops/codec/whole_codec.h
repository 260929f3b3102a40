/* soft_unpack and soft_pack of poly.h for all n coefficients, where 8 divides n. They have unrolled
 * code for the widths of the schemes that round: 1, 3, 6 and 10. */
#pragma once

#include <stddef.h>
#include <stdint.h>

void soft_unpack_whole(int16_t *d, const uint8_t *in, unsigned width, size_t n);
void soft_pack_whole(uint8_t *out, const int16_t *a, unsigned width, size_t n);
