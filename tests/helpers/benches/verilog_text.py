"""Reads the emitted Verilog as text, apart from the code that wrote it."""

import re


def modules(verilog):
    return {each[1]: each[0] for each in re.finditer(r"(?ms)^module (\w+) .*?^endmodule", verilog)}


def clocked_names(cfu):
    """All that a clock edge writes, as INSTANCE.NAME, or NAME in the top module."""
    return {
        f"{module}.{name}".removeprefix("Cfu")[1:]
        for module, text in modules(cfu).items()
        for block in re.findall(r"(?ms)^always @\(posedge.*?^end$", text)
        for name in re.findall(r"(?m)^\s+\{?(\w+)\S* <= ", block)
    }
