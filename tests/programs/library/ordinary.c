/* What a C programmer takes for granted. */
#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int order;
static char text[] = "0123456789";

__attribute__((constructor(200))) static void second(void) { order = 10 * order + 2; }
__attribute__((constructor(101))) static void first(void) { order = 10 * order + 1; }
__attribute__((destructor)) static void last(void) { puts("destructed"); }

int main(void) {
    printf("%d|%5d|%-5d|%05d|%u|%lld|%llu\n", -2147483647 - 1, 42, 42, -42, 4294967295u,
           -9223372036854775807ll - 1, 18446744073709551615ull);
    printf("%#X|%02hhx|%hd|%zu|%.2x %d|%.2s %d|%*d|%+d\n", 171, -1, 40000, sizeof text, 10, 7,
           "abc", 7, 4, 5, 6);
    printf("%.2f %d|%e|%g|%" PRIu64 "|%" PRIx32 "\n", 12.5, 7, 1e-300, 0.1, UINT64_MAX,
           UINT32_C(0xbeef));
    void *(*volatile move)(void *, const void *, size_t) = memmove;
    move(text + 2, text, 5);
    fprintf(stderr, "%s %d\n", text, order);
#ifdef FAILS
    assert(order == 21);
#endif
    return 0;
}
