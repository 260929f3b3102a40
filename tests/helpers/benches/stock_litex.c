/* LiteX's UART driver and interrupt handler, and the little of a C library that the example needs.
 * This stands in for LiteX's picolibc, whose build takes longer than all the rest of a test. */
#include <stdarg.h>
#include <string.h>

#include <libbase/isr.c>
#define uart_init litex_uart_init
#include <libbase/uart.c>
#undef uart_init

void *memmove(void *to, const void *from, size_t length) {
    for (size_t step = 0; step < length; step++) {
        const size_t at = to < from ? step : length - 1 - step;
        ((char *)to)[at] = ((const char *)from)[at];
    }
    return to;
}

void *memcpy(void *to, const void *from, size_t length) { return memmove(to, from, length); }

void *memset(void *to, int value, size_t length) {
    while (length--) {
        ((volatile char *)to)[length] = value;
    }
    return to;
}

int memcmp(const void *a, const void *b, size_t length) {
    int difference = 0;
    for (size_t at = 0; at < length && !difference; at++) {
        difference = ((const unsigned char *)a)[at] - ((const unsigned char *)b)[at];
    }
    return difference;
}

/* Its only conversion is %s. */
int printf(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    for (; *format; format++) {
        if (*format != '%') {
            uart_write(*format);
        } else if (*++format == 's') {
            for (const char *text = va_arg(arguments, const char *); *text; text++) {
                uart_write(*text);
            }
        }
    }
    va_end(arguments);
    return 0;
}

int puts(const char *text) { return printf("%s\n", text); }

/* LiteX's driver never sees an interrupt if characters were waiting before it started. */
void uart_init(void) {
    litex_uart_init();
    puts("ready");
}
