/* Printing for our own firmware. printf would take 1.9 KB of a small board's RAM. */
#pragma once

#include <stdint.h>

/* Print the text, and then the number: in decimal, or in hexadecimal as "%#x" does. */
void print_decimal(const char *text, uint32_t number);
void print_hex(const char *text, uint32_t number);

/* The text must hold no line break: end a line with puts. */
void print_text(const char *text);
