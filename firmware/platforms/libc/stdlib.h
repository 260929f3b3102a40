/* The part of the C library's stdlib.h that freestanding firmware gets. There is no heap. */
#pragma once

#include <stddef.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1

_Noreturn void exit(int status);
_Noreturn void abort(void);
