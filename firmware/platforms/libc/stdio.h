/* Text on the UART. */
#pragma once

/* Conversions d, i, u, x, X, p, c, s and %, with the flags -, 0 and #, a width, and the lengths
 * hh, h, z, l and ll. Anything else is printed as it stands. */
__attribute__((format(printf, 1, 2))) int printf(const char *format, ...);
int puts(const char *text);
int putchar(int character);
