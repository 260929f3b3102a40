"""The longest path of a Xilinx estimate, and the clocks that are assumed from it."""

import json
import re

import pytest

from kemsoc.boards.areas import assumed_clock, estimate, longest_path
from kemsoc.boards.catalogue import BOARDS, ZYNQ_BOARDS
from kemsoc.host import cli
from kemsoc.sim.zynq import timing
from outside import stand_in_tools
from running.on_soc import CHECKOUT

# Two products in a row, with no register between them or around them that a DSP could take in.
TWO_PRODUCTS = """
module top (input pin, input [15:0] a, b, c, output [15:0] y);
    wire clk;
    PLLE2_ADV pll (.CLKIN1(pin), .CLKOUT0(clk));
    Cfu Cfu (clk, a, b, c, y);
endmodule
module Cfu (input clk, input [15:0] a, b, c, output [15:0] y);
    wire [15:0] factor, product;
    FDRE first [15:0] (.C(clk), .CE(1'b1), .R(1'b0), .D(a), .Q(factor));
    wire [15:0] between = factor * b, result = between * c;
    FDRE last [15:0] (.C(clk), .CE(1'b1), .R(1'b0), .D(result), .Q(product));
    assign y = ~product;
endmodule
"""


@pytest.mark.slow
def test_a_path_behind_a_pll_has_the_delays_of_its_cells():
    netlist = estimate._synthesise({"top.v": TWO_PRODUCTS}, "top", "xc7")
    path = longest_path.of_netlist(netlist, {"factor": "sampler", "product": "ntt"})
    assert path["cells"] == ["FDRE", "DSP48E1", "DSP48E1"]
    # From Yosys's cells_sim.v: a flip-flop takes 303 ps, and a DSP 2,690 from B or 2,823 from A.
    assert 0.303 + 2 * 2.690 <= path["ns"] <= 0.303 + 2 * 2.823 + 0.001
    ends = [path[name] for name in ("from", "from_unit", "to", "unit")]
    assert ends == ["Cfu.factor", "sampler", "the output of a DSP48E1", "ntt"]
    assert path["untimed_cells"] == []


@pytest.mark.parametrize(
    ("picoseconds", "verdict", "text"),
    [
        (7500, "possible", "100 MHz is possible: the logic takes 75% of the period."),
        (8000, "unlikely", "too little for wires. Try --sys-clk-freq 75e6."),
        (40_000, "ruled out", "RULED OUT: the logic alone takes 400% of the period. Try"),
    ],
)
def test_an_estimate_judges_its_clock(monkeypatch, tmp_path, capsys, picoseconds, verdict, text):
    stand_in_tools.install(monkeypatch).path_ps = picoseconds
    options = ["--board", "digilent_arty", "--coupling", "sw", "--schemes", "ml-kem-512"]
    assert cli.main(["build", *options, "--estimate", "--output-dir", str(tmp_path)]) == 0
    report = json.loads((tmp_path / "report.json").read_text())
    assert (report["longest_path"]["ns"], report["clock_verdict"]) == (picoseconds / 1000, verdict)
    output = " ".join(capsys.readouterr().out.split())
    assert text in output and "from main_ram (main_ram) to a PLLE2_ADV (system)" in output
    assert "without wires" in output and "Paths through RAM64X1S are not timed" in output


def test_the_assumed_clocks_follow_from_the_paths_in_the_manual():
    page = (CHECKOUT / "docs" / "boards.md").read_text()
    longest = max(map(float, re.findall(r"\| ([\d.]+) ns \|", page)))
    highest = assumed_clock.highest_mhz(longest)
    fastest = [BOARDS["xilinx_zcu102"], *ZYNQ_BOARDS.values()]
    assert {board.clock_hz / 1e6 for board in fastest} == {highest} == {timing.NOMINAL.engine_mhz}
    assert BOARDS["digilent_arty"].clock_hz / 1e6 <= highest
    assert [assumed_clock.highest_mhz(ns) for ns in (3.75, 3.76, 40)] == [200, 175, 18]
