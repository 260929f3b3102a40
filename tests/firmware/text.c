/* The small C library. */
#include <stdio.h>
#include <string.h>

static char text[] = "0123456789";

int main(void) {
    printf("%d|%5d|%-5d|%05d|%u|%lld|%llu\n", -2147483647 - 1, 42, 42, -42, 4294967295u,
           -9223372036854775807ll - 1, 18446744073709551615ull);
    printf("%x|%08X|%#x|%#x|%c|%6s|%-6s|%%|%zu\n", 255, 0xBEEF, 16, 0, 'k', "ab", "ab",
           sizeof text);
    printf("%#X|%02hhx|%hx|%hhd|%hd|%ld\n", 171, -1, -1, 200, 40000, -5l);
    void *(*volatile move)(void *, const void *, size_t) = memmove;
    move(text + 2, text, 5);
    move(text + 6, text + 7, 3);
    puts(text);
    return 0;
}
