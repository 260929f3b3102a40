/* Each hash or cipher of PQClean allocates one context, and frees it before the next. */
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

static uint64_t block[128];
static bool taken;

void *malloc(size_t length) {
    if (taken || length > sizeof block) {
        return NULL;
    }
    taken = true;
    return block;
}

void free(void *pointer) { taken &= pointer != block; }
