/* Payload moved by the CPU, with put and get. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

void copy_to_engine(const uint8_t *bytes, size_t length);
void copy_from_engine(uint8_t *bytes, size_t length);
/* The same into two buffers, which costs far less than getting the bytes again. */
void copy_from_engine_twice(uint8_t *bytes, uint8_t *copy, size_t length);

#ifdef __cplusplus
}
#endif
