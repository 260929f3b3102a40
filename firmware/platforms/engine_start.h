/* The engine at start-up. Part of each platform.c. */
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "platforms/print.h"

_Noreturn void halt(int status, uint32_t engine_status);

#ifdef ENGINE_UNITS_NEEDED
#include "engine.h"

static void expect(int holds, const char *what, uint32_t found, uint32_t needed) {
    if (!holds) {
        print_text("this firmware does not fit the engine: it needs ");
        print_text(what);
        print_hex(" ", needed);
        print_hex(" and finds ", found);
        puts("");
        halt(1, 0);
    }
}

static void expect_at_least(unsigned property, const char *what, uint32_t needed) {
    const uint32_t found = engine_identify(property);
    expect(found >= needed, what, found, needed);
}

static void check_engine(void) {
    const uint32_t magic = engine_identify(ENGINE_PROPERTY_MAGIC);
    expect(magic == ENGINE_MAGIC, "the identifier", magic, ENGINE_MAGIC);
    const uint32_t units = engine_identify(ENGINE_PROPERTY_UNITS);
    const uint32_t needed = ENGINE_UNITS_NEEDED | LINK_HAS_MOVER << ENGINE_UNIT_MOVER;
    expect((~units & needed) == 0, "the units", units, needed);
    expect_at_least(ENGINE_PROPERTY_REVISION, "the revision", ENGINE_REVISION);
    expect_at_least(ENGINE_PROPERTY_REGISTERS, "a register count of", ENGINE_REGISTERS_NEEDED);
    expect_at_least(ENGINE_PROPERTY_CAPACITY, "a capacity of", ENGINE_CAPACITY_NEEDED);
}

#else
static void check_engine(void) {}
static uint32_t engine_status(void) { return 0; }
#endif
