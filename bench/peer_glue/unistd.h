/* What PQClean expects of a C library. */
#pragma once

#include <stddef.h>

void *malloc(size_t length);
void free(void *pointer);
