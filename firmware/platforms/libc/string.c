#include <string.h>

#include <stdint.h>

typedef uint32_t __attribute__((may_alias)) word;

void *memcpy(void *restrict to, const void *restrict from, size_t length) {
    uint8_t *out = to, *const end = out + length;
    const uint8_t *in = from;
    if (((uintptr_t)out | (uintptr_t)in) % 4 == 0) {
        for (; end - out >= 16; out += 16, in += 16) {
            const word *source = (const word *)in;
            const uint32_t w0 = source[0], w1 = source[1], w2 = source[2], w3 = source[3];
            word *target = (word *)out;
            target[0] = w0, target[1] = w1, target[2] = w2, target[3] = w3;
        }
    }
    while (out != end) {
        *out++ = *in++;
    }
    return to;
}

void *memmove(void *to, const void *from, size_t length) {
    uint8_t *out = to;
    const uint8_t *in = from;
    for (size_t done = 0; done < length; done++) {
        const size_t i = out < in ? done : length - 1 - done;
        out[i] = in[i];
    }
    return to;
}

void *memset(void *to, int value, size_t length) {
    uint8_t *out = to, *const end = out + length;
    if ((uintptr_t)out % 4 == 0) {
        const uint32_t pattern = 0x01010101u * (uint8_t)value;
        for (; end - out >= 16; out += 16) {
            word *target = (word *)out;
            target[0] = target[1] = target[2] = target[3] = pattern;
        }
    }
    while (out != end) {
        *out++ = value;
    }
    return to;
}

int memcmp(const void *a, const void *b, size_t length) {
    const uint8_t *left = a, *right = b;
    for (size_t i = 0; i < length; i++) {
        if (left[i] != right[i]) {
            return left[i] - right[i];
        }
    }
    return 0;
}

size_t strlen(const char *text) {
    size_t length = 0;
    while (text[length] != '\0') {
        length++;
    }
    return length;
}
