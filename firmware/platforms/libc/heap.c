/* The memory behind malloc. Only a program that calls malloc has it, and none of ours does. */
#include <errno.h>
#include <stddef.h>
#include <unistd.h>

#define HEAP_BYTES (64 * 1024)

void *sbrk(ptrdiff_t increment) {
    static _Alignas(max_align_t) char heap[HEAP_BYTES];
    static ptrdiff_t used;
    if (increment < -used || increment > HEAP_BYTES - used) {
        errno = ENOMEM;
        return (void *)-1;
    }
    used += increment;
    return heap + used - increment;
}
