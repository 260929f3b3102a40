"""The modules and names of the emitted Verilog. Every other test of the engine runs its logic."""

import re

from migen import Case, ClockDomain, If, Signal

from benches.engine_bench import SMALLEST
from benches.verilog_text import modules
from kemsoc.cores.base import Core
from kemsoc.cores.engine import cfu_verilog
from kemsoc.cores.verilog.hierarchy import in_modules


def squeezed(verilog):
    return {name: " ".join(text.split()) for name, text in modules(verilog).items()}


def test_each_unit_is_a_module_with_plain_names():
    verilog = cfu_verilog(SMALLEST)
    found = squeezed(verilog)
    assert {"Cfu", "Cfu_ntt", "Cfu_sponge", "Cfu_registers", "Cfu_dispatcher"} <= set(found)
    assert "input wire start," in found["Cfu_sampler"]
    assert ".start (sampler_start)" in found["Cfu"]
    assert not re.search(r"proxy|array_muxed|\b(self|signal)\d", verilog)


def test_a_part_keeps_its_conditions_and_its_value_at_power_on():
    top, part = Core(), Core()
    top.cd_sys = ClockDomain("sys")
    top.part = part
    choice, out = Signal(2, name_override="choice"), Signal(4, name_override="out")
    part.count = Signal(4, reset=9)
    part.sync += If(choice[0], part.count.eq(part.count + 1))
    # The part's share of this statement needs the empty arm, or the default would take its place.
    top.sync += Case(choice, {2: out.eq(part.count), "default": part.count.eq(0)})
    ports = [choice, out, top.cd_sys.clk, top.cd_sys.rst]
    found = squeezed(in_modules(top, ports, "top", {"part": part}).text)
    assert "output reg [3:0] count = 4'd9," in found["top_part"]
    assert "2'd2: begin end default: begin count <= 1'd0;" in found["top_part"]
    assert "out <= part_count;" in found["top"] and "count <=" not in found["top"]
