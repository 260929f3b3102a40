#include "apps/frames.h"

#include "platforms/board_pins.h"
#include "platforms/platform.h"

enum { MAGIC_FIRST = 0xcb, MAGIC_SECOND = 0x53, VERSION = 1, FILL_BYTES = 16 };
#define TIMEOUT_CYCLES (BOARD_CLOCK_HZ / 10)
/* The bit of the cycle counter that changes every quarter to half second. */
#define HEARTBEAT_BIT (30 - __builtin_clz(BOARD_CLOCK_HZ))

_Static_assert(sizeof(frame_header) == 16, "the header has no padding");

/* zlib's CRC-32. A table would be indexed by secrets. */
static uint32_t crc_add(uint32_t crc, const void *bytes, size_t length) {
    crc = ~crc;
    for (const uint8_t *at = bytes; length > 0; length--) {
        crc ^= *at++;
#pragma GCC unroll 8
        for (unsigned bit = 0; bit < 8; bit++) {
            crc = crc >> 1 ^ (0xedb88320 & -(crc & 1));
        }
    }
    return ~crc;
}

static uint32_t header_crc(const frame_header *header) {
    return crc_add(0, header, offsetof(frame_header, crc));
}

static uint32_t payload_crc(const frame_payload *payload) {
    uint32_t crc = 0;
    for (unsigned i = 0; i < payload->count; i++) {
        crc = crc_add(crc, payload->fields[i].bytes, payload->fields[i].length);
    }
    return crc;
}

static bool receive(void *bytes, size_t length) {
    for (uint8_t *at = bytes; length > 0; length--) {
        if (!board_has_byte()) {
            const uint32_t start = platform_cycles();
            while (!board_has_byte()) {
                if ((uint32_t)platform_cycles() - start > TIMEOUT_CYCLES) {
                    return false;
                }
            }
        }
        *at++ = board_take_byte();
    }
    return true;
}

static void send(const void *bytes, size_t length) {
    for (const char *at = bytes; length > 0; length--) {
        platform_write_character(*at++);
    }
}

void frame_add_field(frame_payload *payload, const void *bytes, size_t length) {
    payload->fields[payload->count].bytes = (uint8_t *)bytes;
    payload->fields[payload->count++].length = length;
    payload->length += length;
}

void frame_await(bool healthy) {
    const unsigned bit = healthy ? HEARTBEAT_BIT : HEARTBEAT_BIT - 2;
    while (!board_has_byte()) {
        board_set_led((uint32_t)platform_cycles() >> bit & 1);
    }
}

frame_status frame_receive_header(frame_header *header) {
    frame_header found = {0};
    *header = found;
    while (found.magic[0] != MAGIC_FIRST || found.magic[1] != MAGIC_SECOND) {
        found.magic[0] = found.magic[1];
        if (!receive(&found.magic[1], 1)) {
            return STATUS_NOISE;
        }
    }
    if (!receive((uint8_t *)&found + sizeof found.magic, sizeof found - sizeof found.magic)) {
        return STATUS_CUT_SHORT;
    }
    if (found.crc != header_crc(&found)) {
        return STATUS_DAMAGED;
    }
    *header = found;
    return found.version == VERSION ? STATUS_DONE : STATUS_UNKNOWN_VERSION;
}

frame_status frame_receive_payload(const frame_payload *payload) {
    for (unsigned i = 0; i < payload->count; i++) {
        if (!receive(payload->fields[i].bytes, payload->fields[i].length)) {
            return STATUS_CUT_SHORT;
        }
    }
    uint32_t crc;
    uint8_t fill[FILL_BYTES];
    if (!receive(&crc, sizeof crc) || !receive(fill, sizeof fill)) {
        return STATUS_CUT_SHORT;
    }
    return crc == payload_crc(payload) ? STATUS_DONE : STATUS_DAMAGED;
}

void frame_resynchronise(void) {
    uint8_t byte;
    while (receive(&byte, 1)) {
    }
}

void frame_send(const frame_header *request, frame_status status, const frame_payload *payload) {
    frame_header header = {{MAGIC_FIRST, MAGIC_SECOND},
                           VERSION,
                           status,
                           request->scheme,
                           request->tag,
                           payload->length,
                           0};
    header.crc = header_crc(&header);
    const uint32_t crc = payload_crc(payload);
    send(&header, sizeof header);
    for (unsigned i = 0; i < payload->count; i++) {
        send(payload->fields[i].bytes, payload->fields[i].length);
    }
    send(&crc, sizeof crc);
}

void frame_send_fill(void) {
    for (unsigned i = 0; i < FILL_BYTES; i++) {
        platform_write_character(0);
    }
}
