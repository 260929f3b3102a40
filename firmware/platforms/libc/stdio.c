#include <stdio.h>

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "platforms/platform.h"

typedef struct {
    bool left, zeros, prefixed;
    size_t width;
    size_t bytes; /* of an integer argument */
} style;

int putchar(int character) {
    if (character == '\n') {
        platform_write_character('\r');
    }
    platform_write_character(character);
    return character;
}

static size_t put_text(const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        putchar(text[i]);
    }
    return length;
}

int puts(const char *text) {
    put_text(text, strlen(text));
    return putchar('\n');
}

static size_t put_repeated(char character, size_t count) {
    for (size_t i = 0; i < count; i++) {
        putchar(character);
    }
    return count;
}

static size_t put_field(const char *prefix, const char *text, size_t length, style how) {
    const size_t used = strlen(prefix) + length, gap = how.width > used ? how.width - used : 0;
    put_repeated(' ', how.left || how.zeros ? 0 : gap);
    put_text(prefix, strlen(prefix));
    put_repeated('0', how.zeros && !how.left ? gap : 0);
    put_text(text, length);
    put_repeated(' ', how.left ? gap : 0);
    return used + gap;
}

static size_t put_number(const char *prefix, uint64_t value, const char *digits, style how) {
    char text[20], *const end = text + sizeof text, *first = end;
    const unsigned base = strlen(digits);
    do {
        *--first = digits[value % base];
        value /= base;
    } while (value != 0);
    return put_field(prefix, first, end - first, how);
}

static const char *read_style(const char *at, style *how) {
    for (; *at == '-' || *at == '0' || *at == '#'; at++) {
        *(*at == '-' ? &how->left : *at == '0' ? &how->zeros : &how->prefixed) = true;
    }
    for (; *at >= '0' && *at <= '9'; at++) {
        how->width = 10 * how->width + (*at - '0');
    }
    how->bytes = *at == 'p' ? sizeof(void *) : sizeof(int);
    for (const char *first = at; *at == 'l' || *at == 'h' || *at == 'z'; at++) {
        how->bytes = *at == 'h'    ? how->bytes / 2
                     : *at == 'z'  ? sizeof(size_t)
                     : at == first ? sizeof(long)
                                   : sizeof(long long);
    }
    return at;
}

/* Only the argument's low `bytes` count. */
static uint64_t take_integer(va_list *arguments, size_t bytes, bool is_signed) {
    if (bytes > sizeof(int)) {
        return va_arg(*arguments, uint64_t);
    }
    const unsigned spare = 8 * (sizeof(int) - bytes), raised = va_arg(*arguments, unsigned)
                                                               << spare;
    return is_signed ? (uint64_t)((int)raised >> spare) : raised >> spare;
}

int printf(const char *format, ...) {
    static const char decimal[] = "0123456789";
    va_list arguments;
    va_start(arguments, format);
    size_t written = 0;
    for (const char *at = format; *at != '\0'; at++) {
        if (*at != '%') {
            written += put_text(at, 1);
            continue;
        }
        const char *const start = at;
        style how = {0};
        at = read_style(at + 1, &how);
        if (*at == 'd' || *at == 'i') {
            const int64_t value = take_integer(&arguments, how.bytes, true);
            const uint64_t size = value < 0 ? -(uint64_t)value : (uint64_t)value;
            written += put_number(value < 0 ? "-" : "", size, decimal, how);
        } else if (*at == 'u' || *at == 'x' || *at == 'X' || *at == 'p') {
            const uint64_t value = take_integer(&arguments, how.bytes, false);
            const bool prefixed = *at == 'p' || (*at != 'u' && how.prefixed && value != 0);
            const char *hexadecimal = *at == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";
            const char *prefix = !prefixed ? "" : *at == 'X' ? "0X" : "0x";
            written += put_number(prefix, value, *at == 'u' ? decimal : hexadecimal, how);
        } else if (*at == 's') {
            const char *text = va_arg(arguments, const char *);
            written += put_field("", text, strlen(text), how);
        } else if (*at == 'c' || *at == '%') {
            const char character = *at == 'c' ? va_arg(arguments, int) : '%';
            written += put_field("", &character, 1, how);
        } else {
            written += put_text(start, at - start);
            at--;
        }
    }
    va_end(arguments);
    return written;
}
