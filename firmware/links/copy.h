/* The CPU moves the payload itself, with the instructions put and get. Every link has these. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

void copy_to_engine(const uint8_t *bytes, size_t length);
void copy_from_engine(uint8_t *bytes, size_t length);
/* Receive into two buffers at once, which costs far less than receiving the bytes twice. */
void copy_from_engine_twice(uint8_t *bytes, uint8_t *copy, size_t length);

#ifdef __cplusplus
}
#endif
