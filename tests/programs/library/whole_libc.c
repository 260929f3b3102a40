/* Functions from the parts of picolibc that are compiled on demand. */
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int compare(const void *a, const void *b) { return *(const char *)a - *(const char *)b; }

int main(void) {
    volatile double two = strtod("2.0", NULL);
    char *text = malloc(32);
    snprintf(text, 32, "%ld%c", strtol("-0x7b", NULL, 0), toupper(*strchr("kem", 'e')));
    qsort(text, strlen(text), 1, compare);
    printf("%s %.6f %.6f %d\n", text, sqrt(two), log(two), malloc(1 << 20) == NULL);
    free(text);
    return 0;
}
