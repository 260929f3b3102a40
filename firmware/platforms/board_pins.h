/* What only a board's SoC has: a UART that receives, and an LED. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "board_settings.h"
#include "memory_map.h"

#define BOARD_REGISTER(address) (*(volatile uint32_t *)(address))

static inline bool board_has_byte(void) { return !BOARD_REGISTER(UART_BASE + 8); }

static inline uint8_t board_take_byte(void) {
    const uint8_t byte = BOARD_REGISTER(UART_BASE);
    /* Clearing the receive event is what advances LiteX's FIFO. */
    BOARD_REGISTER(UART_BASE + 16) = 2;
    return byte;
}

static inline void board_set_led(bool level) { BOARD_REGISTER(BOARD_LED_ADDRESS) = level; }
