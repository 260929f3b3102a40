/* LiteX's UART, as the VexRiscv SoC has it. */
#pragma once

#include <stdint.h>

#include "memory_map.h"

#define UART_REGISTER(offset) (*(volatile uint32_t *)(UART_BASE + (offset)))
#define UART_DATA UART_REGISTER(0)
#define UART_IS_FULL UART_REGISTER(4)
#define UART_IS_EMPTY UART_REGISTER(8)
#define UART_PENDING_EVENTS UART_REGISTER(16)
#define UART_ENABLED_EVENTS UART_REGISTER(20)
#define UART_RECEIVE_EVENT 2

/* The UART must not be empty. */
static inline uint8_t uart_take_byte(void) {
    const uint8_t byte = UART_DATA;
    /* Clearing the event is what advances LiteX's FIFO. */
    UART_PENDING_EVENTS = UART_RECEIVE_EVENT;
    return byte;
}
