/* The part of the C library's string.h that freestanding firmware gets. */
#pragma once

#include <stddef.h>

void *memcpy(void *restrict to, const void *restrict from, size_t length);
void *memmove(void *to, const void *from, size_t length);
void *memset(void *to, int value, size_t length);
/* Not constant-time. */
int memcmp(const void *a, const void *b, size_t length);
size_t strlen(const char *text);
