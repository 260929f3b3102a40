// The Verilated logic as a library, so that one co-simulator serves every engine, and none.
#include "Vtop.h"
#include "Vtop___024root.h"
#include "pins.hpp"

static Vtop &top() {
    static VerilatedContext context;
    static Vtop *const model = (context.threads(1), new Vtop(&context));
    return *model;
}

static History history;

const History *logic_history() { return &history; }

void logic_evaluate(Pins *pins) {
    Vtop &model = top();
#define COMMAND(name) model.rootp->kemsoc_zynq__DOT__Cfu__DOT__cmd_##name
    if (pins->engine_clk && !model.engine_clk && COMMAND(valid) && COMMAND(ready)) {
        history.add(COMMAND(payload_function_id), COMMAND(payload_inputs_0),
                    COMMAND(payload_inputs_1));
    }
#define DRIVE(name) model.name = pins->name;
#define SAMPLE(name) pins->name = model.name;
    LOGIC_INPUTS(DRIVE)
    model.eval();
    LOGIC_OUTPUTS(SAMPLE)
}

template <typename Memory> static uint64_t mix(uint64_t hash, const Memory &memory) {
    const auto *bytes = reinterpret_cast<const unsigned char *>(&memory);
    for (size_t i = 0; i < sizeof memory; i++) {
        hash = (hash ^ bytes[i]) * 0x100000001B3;
    }
    return hash;
}

uint64_t logic_residue() {
    const auto &root = *top().rootp;
    return mix(mix(1, root.kemsoc_zynq__DOT__storage), root.kemsoc_zynq__DOT__storage_1);
}
