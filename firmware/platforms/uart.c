#include "platforms/uart.h"

#include "memory_map.h"
#include "platforms/vexriscv/uart_registers.h"

#define EXTERNAL_INTERRUPTS 0x800
#define INTERRUPTS_ENABLED 8

/* Only the handler advances `written`, and only the reader advances `read`. */
static volatile struct {
    volatile uint8_t *bytes;
    size_t size, written, read, dropped;
} input;

static inline size_t after(size_t place) { return place + 1 == input.size ? 0 : place + 1; }

__attribute__((interrupt, aligned(4))) static void on_trap(void) {
    int32_t cause;
    __asm__ volatile("csrr %0, mcause" : "=r"(cause));
    if (cause >= 0) {
        /* An exception goes to the usual report, which does not return. */
        __asm__ volatile("j trap_entry");
    }
    while (!UART_IS_EMPTY) {
        const size_t place = input.written;
        input.bytes[place] = uart_take_byte();
        if (after(place) == input.read) {
            input.dropped++;
        } else {
            input.written = after(place);
        }
    }
}

void uart_buffer_input(uint8_t *ring, size_t size) {
    __asm__ volatile("csrc mstatus, %0" : : "r"(INTERRUPTS_ENABLED));
    input.bytes = ring, input.size = size, input.written = input.read = 0;
    UART_ENABLED_EVENTS = UART_RECEIVE_EVENT;
    __asm__ volatile("csrw mtvec, %0" : : "r"(on_trap));
    __asm__ volatile("csrs 0xBC0, %0" : : "r"(1 << UART_INTERRUPT));
    __asm__ volatile("csrs mie, %0" : : "r"(EXTERNAL_INTERRUPTS));
    __asm__ volatile("csrs mstatus, %0" : : "r"(INTERRUPTS_ENABLED));
}

int uart_read_byte(void) {
    if (input.size == 0) {
        return UART_IS_EMPTY ? -1 : uart_take_byte();
    }
    const size_t place = input.read;
    if (place == input.written) {
        return -1;
    }
    const uint8_t byte = input.bytes[place];
    input.read = after(place);
    return byte;
}

void uart_read(uint8_t *bytes, size_t length) {
    while (length != 0) {
        const int byte = uart_read_byte();
        if (byte >= 0) {
            *bytes++ = byte, length--;
        }
    }
}

size_t uart_dropped_bytes(void) { return input.dropped; }
