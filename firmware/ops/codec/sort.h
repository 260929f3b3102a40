#pragma once

#include <stddef.h>

#include "ops/common/compiler.h"

/* Sorts up to 4,096 keys upwards as signed numbers, in constant time. The array must have room for
 * the next power of two, and for at least 8. */
void soft_sort(any_u32 *keys, size_t count);
