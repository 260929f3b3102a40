/* picolibc's standard streams. Text goes to the UART, and there is no input. */
#include <stdio.h>

#include "platforms/platform.h"

static int put(char character, FILE *stream) {
    (void)stream;
    if (character == '\n') {
        platform_write_character('\r');
    }
    platform_write_character(character);
    return (unsigned char)character;
}

static int get(FILE *stream) {
    (void)stream;
    return _FDEV_EOF;
}

static FILE console = FDEV_SETUP_STREAM(put, get, NULL, _FDEV_SETUP_RW);
FILE *const stdin = &console, *const stdout = &console, *const stderr = &console;
