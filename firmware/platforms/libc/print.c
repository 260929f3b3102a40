#include "platforms/print.h"

#include "platforms/platform.h"

void print_text(const char *text) {
    while (*text) {
        platform_write_character(*text++);
    }
}

void print_decimal(const char *text, uint32_t number) {
    if (number >= 10) {
        print_decimal(text, number / 10);
    } else {
        print_text(text);
    }
    platform_write_character('0' + number % 10);
}

void print_hex(const char *text, uint32_t number) {
    if (number >= 16) {
        print_hex(text, number / 16);
    } else {
        print_text(text);
        print_text(number ? "0x" : "");
    }
    platform_write_character("0123456789abcdef"[number % 16]);
}
