"""Addresses and register layouts that gateware and firmware share."""

RAM_BASE = 0x4000_0000

# The engine has two words for each function id. A store to the first sets rs1. A store to the
# second issues the instruction, with the stored value as rs2. A load from either word issues the
# instruction and returns its result.
ENGINE_BASE = 0x8000_0000
ENGINE_BYTES = 0x2000

CSR_BASE = 0xF000_0000
CSR_BYTES = 0x1_0000
CSR_PAGE = 0x800
CSR_PAGES = {"ctrl": 0, "uart": 1, "timer0": 2}
INTERRUPTS = {"uart": 0, "timer0": 1}


def c_header() -> str:
    values = {
        "RAM_BASE": RAM_BASE,
        "ENGINE_BASE": ENGINE_BASE,
        **{f"{name.upper()}_BASE": CSR_BASE + CSR_PAGE * page for name, page in CSR_PAGES.items()},
        **{f"{name.upper()}_INTERRUPT": number for name, number in INTERRUPTS.items()},
    }
    lines = ["/* Generated from soc/memory_map.py. Do not edit. */", "#pragma once", ""]
    return (
        "\n".join(lines + [f"#define {name} {value:#x}u" for name, value in values.items()]) + "\n"
    )
