/* A board's request loop built for the host, with standard input and output as its UART.
 *
 * The input is bursts of bytes, each behind its 32-bit length. After each the line stays quiet
 * until the firmware waits for a new request. */
#define main board_main
#include "apps/board.c"
#undef main

#include <stdio.h>

static uint32_t left;
static uint64_t cycles;

bool board_has_byte(void) { return left != 0; }

uint8_t board_take_byte(void) {
    if (left-- == 0) {
        abort();
    }
    return getchar();
}

/* The firmware blinks only while it waits for a request. */
void board_set_led(bool level) {
    (void)level;
    if (fread(&left, sizeof left, 1, stdin) != 1) {
        exit(0);
    }
}

uint64_t platform_cycles(void) { return cycles += BOARD_CLOCK_HZ / 50; }

void platform_write_character(char character) { putchar(character); }

int platform_measure(const void *a, const void *b, const void *c, void (*function)(void),
                     uint32_t *count) {
    *count = 0;
    return ((int (*)(const void *, const void *, const void *))function)(a, b, c);
}

int main(void) {
    lasting_state state = {.healthy = true};
    for (;;) {
        serve(&state);
        real_source = NULL;
        uses_known_answers = false;
        frame_send_fill();
    }
}
