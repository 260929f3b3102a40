#pragma once

#include <stdint.h>

/* Keccak-f[1600] of FIPS 202, on lanes indexed by x + 5y. */
void soft_keccak_f(uint64_t lanes[25]);
