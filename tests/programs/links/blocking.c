/* Two measured calls that wait for the same long product: in one instruction, and in short steps.
 */
#include "engine.h"
#include "ops/engine/waits.h"
#include "platforms/platform.h"

static void block(void) {
    engine_multiply(2, 0, 1, ENGINE_MODULUS_Q);
    engine_sync();
}

static void poll(void) {
    engine_multiply(2, 0, 1, ENGINE_MODULUS_Q);
    await_idle();
    engine_sync();
}

int main(void) {
    uint32_t cycles;
    engine_ring(512, 2048);
    platform_measure(0, 0, 0, block, &cycles);
    platform_measure(0, 0, 0, poll, &cycles);
    return 0;
}
