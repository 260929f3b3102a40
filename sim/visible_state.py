"""Let a harness find the flip-flops and memories of Migen's Verilog by name.

Every other signal follows from these and from the inputs, so Verilator stays free to optimise it
away. harness/inspect.hpp and harness/idle_engine.hpp read them.
"""

import re

_COMBINATIONAL_BLOCK = re.compile(r"(?ms)^always @\(\*\) begin$.*?^end$")
_TARGET = re.compile(r"(?m)^\s+(\w+) <?= ")
_VISIBLE = "/* verilator public_flat_rd */"
# While these are low, the engine heeds no other input.
_ACTIVITY_PORT = re.compile(r"put +wire +(reset|cmd_valid|rsp_valid|ram_cyc|ram_ack)\b")
_RANGE = r"(?:\[\d+:\d+\])?"
_REG = re.compile(rf"(?m)^[^/\n]*?\breg\s+(?:signed\s+)?{_RANGE}\s*(\w+){_RANGE}")


def with_visible_state(verilog: str) -> str:
    """Mark each `reg`, but for those that a combinational block is seen to drive."""
    blocks = "\n".join(_COMBINATIONAL_BLOCK.findall(verilog))
    combinational = set(_TARGET.findall(blocks))

    def mark(declaration: re.Match[str]) -> str:
        is_state = declaration[1] not in combinational
        return declaration[0] + f" {_VISIBLE}" * is_state

    return _REG.sub(mark, verilog)


def with_stoppable_clock(cfu: str) -> str:
    """The module `Cfu`, with all that harness/idle_engine.hpp reads and writes."""
    gate = "reg skips_edge /* verilator public_flat_rw */ = 0;\nassign sys_clk = clk & ~skips_edge;"
    gated = with_visible_state(cfu).replace("assign sys_clk = clk;", gate)
    return _ACTIVITY_PORT.sub(rf"\g<0> {_VISIBLE}", gated)
