"""Addresses and register layouts that the Zynq's gateware and firmware share."""

BUS_HZ = 200_000_000
# The engine's longest paths allow this clock: see "The Xilinx clock" in docs/boards.md.
ENGINE_HZ = 125_000_000
# With a slower clock, a healthy engine could keep the CPU waiting for longer than PATIENCE.
SLOWEST_ENGINE_HZ = 50_000_000
FASTEST_ENGINE_HZ = 500_000_000

# The firmware's share of DDR, at the soft core's RAM_BASE, with the stack at its top.
RAM_BYTES = 8 << 20
STACK_BYTES = 1 << 20
UART_BASE = 0xFF00_0000

# The window of M_AXI_HPM0_FPD. The engine's part is laid out as on the soft core.
LOGIC_BASE = 0xA000_0000
LOGIC_BYTES = 0x1_0000
ENGINE_OFFSET = 0x0000
DMA_OFFSET = 0x2000
TIMER_OFFSET = 0x3000

# The direct-mode registers of PG021. "Send" is its MM2S channel, and "receive" its S2MM.
DMA_CHANNELS = {"send": 0x00, "receive": 0x30}
DMA_REGISTERS = {"control": 0x00, "status": 0x04, "address": 0x18, "length": 0x28}
DMA_CONTROL_BITS = {"run": 0, "reset": 2}
DMA_STATUS_BITS = {
    "halted": 0,
    "idle": 1,
    "slave_error": 5,
    "decode_error": 6,
    "complete": 12,
    "failed": 14,
}
DMA_LENGTH_BITS = 16

TIMER_REGISTERS = {
    "bus_cycles": 0x00,
    "engine_cycles": 0x04,
    "read_waits": 0x08,
    "write_waits": 0x0C,
    "patience": 0x10,
}
# Bus cycles after which a wait for the engine or the DMA is an error.
PATIENCE = 1 << 24


def c_header() -> str:
    dma, timer = LOGIC_BASE + DMA_OFFSET, LOGIC_BASE + TIMER_OFFSET
    values = {
        "BUS_HZ": BUS_HZ,
        "UART_BASE": UART_BASE,
        "ENGINE_BASE": LOGIC_BASE + ENGINE_OFFSET,
        "ENGINE_BYTES": DMA_OFFSET - ENGINE_OFFSET,
        **{f"DMA_{name}": dma + offset for name, offset in DMA_CHANNELS.items()},
        **{f"DMA_{name}": offset for name, offset in DMA_REGISTERS.items()},
        **{f"DMA_{name}": 1 << bit for name, bit in (DMA_CONTROL_BITS | DMA_STATUS_BITS).items()},
        "DMA_LONGEST": (1 << DMA_LENGTH_BITS) - 1,
        **{f"TIMER_{name}": timer + offset for name, offset in TIMER_REGISTERS.items()},
    }
    lines = ["/* Generated from soc/zynq/memory_map.py. Do not edit. */", "#pragma once", ""]
    lines += [f"#define {name.upper()} {value:#x}ul" for name, value in values.items()]
    return "\n".join(lines) + "\n"
