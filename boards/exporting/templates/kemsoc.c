#include "kemsoc.h"

#include "call/cpu.h"
#include "engine.h"
#include "kemsoc_config.h"

#define TEXT(value) #value
#define NUMBER(macro) TEXT(macro)

const char *kemsoc_shortage(void) {
    cpu_enable_cfu();
    cpu_await_cfu();
    if (engine_identify(ENGINE_PROPERTY_MAGIC) != ENGINE_MAGIC) {
        return "the library needs a kemsoc engine";
    }
    if (engine_identify(ENGINE_PROPERTY_REVISION) < ENGINE_REVISION) {
        return "the library needs an engine of revision " NUMBER(ENGINE_REVISION);
    }
    if (engine_identify(ENGINE_PROPERTY_REGISTERS) < ENGINE_REGISTERS_NEEDED ||
        engine_identify(ENGINE_PROPERTY_CAPACITY) < ENGINE_CAPACITY_NEEDED) {
        return "the library needs " NUMBER(ENGINE_REGISTERS_NEEDED) " registers of " NUMBER(
            ENGINE_CAPACITY_NEEDED) " coefficients";
    }
    if (~engine_identify(ENGINE_PROPERTY_UNITS) & ENGINE_UNITS_NEEDED) {
        return "the library needs the units " ENGINE_UNIT_NAMES;
    }
    return NULL;
}

int kemsoc_init(void) { return kemsoc_shortage() ? -1 : 0; }
