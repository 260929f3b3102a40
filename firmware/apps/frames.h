/* The frames of docs/serial.md. Payloads move straight between the UART and their buffers. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "buffer_names.h"

typedef enum {
    STATUS_DONE = 0x80,
    STATUS_NOISE,
    STATUS_DAMAGED,
    STATUS_CUT_SHORT,
    STATUS_TOO_LONG,
    STATUS_UNKNOWN_VERSION,
    STATUS_UNKNOWN_COMMAND,
    STATUS_UNKNOWN_SCHEME,
    STATUS_WRONG_LENGTH,
    STATUS_NOT_SEEDED,
    STATUS_SELF_TEST_FAILED,
    /* The tables of apps/served.h have the further ones, for operations that fail. */
} frame_status;

/* This is laid out as on the serial line, since both are little-endian. */
typedef struct {
    uint8_t magic[2], version, code;
    uint16_t scheme, tag;
    uint32_t length, crc;
} frame_header;

/* A reply has the counts, and then any buffers but the seed. */
#define FRAME_MOST_FIELDS MOST_BUFFERS

typedef struct {
    unsigned count;
    size_t length;
    struct {
        uint8_t *bytes;
        size_t length;
    } fields[FRAME_MOST_FIELDS];
} frame_payload;

void frame_add_field(frame_payload *payload, const void *bytes, size_t length);

/* Blink until a byte has arrived. */
void frame_await(bool healthy);

/* A header that cannot be trusted is left as zeros. */
frame_status frame_receive_header(frame_header *header);

frame_status frame_receive_payload(const frame_payload *payload);

/* Discard bytes until the line has been quiet for the time-out. */
void frame_resynchronise(void);

/* Send a reply, except for the zeros that frame_send_fill adds. */
void frame_send(const frame_header *request, frame_status status, const frame_payload *payload);

/* This pushes the payload out of the UART's FIFO, and tells the host that it may send again. */
void frame_send_fill(void);
