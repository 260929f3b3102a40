/* What only a board's SoC has: a UART that receives, and an LED. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "board_settings.h"
#include "memory_map.h"
#include "platforms/vexriscv/uart_registers.h"

static inline bool board_has_byte(void) { return !UART_IS_EMPTY; }

static inline uint8_t board_take_byte(void) { return uart_take_byte(); }

static inline void board_set_led(bool level) { *(volatile uint32_t *)(BOARD_LED_ADDRESS) = level; }
