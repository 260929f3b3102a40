#include "kemsoc.h"

#include "engine.h"
#include "kemsoc_config.h"

int kemsoc_init(void) {
    /* csrs 0xBC0, spelt so that -march needs no zicsr. An instruction that is already in the
     * pipeline would still trap, hence the nops. */
    __asm__ volatile(".insn i 0x73, 2, x0, %0, 0xBC0 - 0x1000\n nop\n nop\n nop\n nop"
                     :
                     : "r"(0x80000000u));
    const int fits = engine_identify(ENGINE_PROPERTY_MAGIC) == ENGINE_MAGIC &&
                     (~engine_identify(ENGINE_PROPERTY_UNITS) & ENGINE_UNITS_NEEDED) == 0 &&
                     engine_identify(ENGINE_PROPERTY_REVISION) >= ENGINE_REVISION &&
                     engine_identify(ENGINE_PROPERTY_REGISTERS) >= ENGINE_REGISTERS_NEEDED &&
                     engine_identify(ENGINE_PROPERTY_CAPACITY) >= ENGINE_CAPACITY_NEEDED;
    return fits ? 0 : -1;
}
