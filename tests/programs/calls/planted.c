/* For calls.c: each function leaves one word of a secret in a place of its own. */
#include "calls.h"
#include "engine.h"

static volatile uint32_t variable;

int on_the_stack(const uint32_t *secret) {
    volatile uint32_t frame[64];
    frame[0] = *secret;
    return frame[0] & 0;
}

int in_a_variable(const uint32_t *secret) {
    variable = *secret;
    return 0;
}

int in_a_register(const uint32_t *secret) {
    __asm__ volatile("mv t6, %0" : : "r"(*secret) : "t6");
    return 0;
}

int in_the_engine(const uint32_t *secret) {
    engine_ring(2, 2);
    engine_load(5, ENGINE_FORMAT_BITS, 16, ENGINE_PORT_CPU, 2, 4);
    link_send((const uint8_t *)secret, 4);
    return ENGINE_STATUS_CAUSE(engine_sync());
}
