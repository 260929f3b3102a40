"""`kemsoc asic`. The slow tests run Yosys and OpenSTA, and fetch Nangate45 with cargo."""

import json
import shutil

import pytest

from kemsoc import api
from kemsoc.boards.asic import flow, library
from kemsoc.support.errors import UsageError
from running.on_soc import kemsoc

needs_tools = pytest.mark.skipif(
    not (shutil.which("sta") and shutil.which("cargo")), reason="needs OpenSTA's sta, and cargo"
)

# From Nangate45's data book, in square microns.
FLIP_FLOP, NAND = 4.522, 0.798

SHIFTER_AND_RAM = """
module Cfu (input clk, input [7:0] a, output [7:0] y);
    wire [7:0] delayed;
    Cfu_shifter shifter (clk, a, delayed);
    Cfu_ram ram (clk, a, delayed, y);
endmodule
module Cfu_shifter (input clk, input [7:0] a, output [7:0] y);
    reg [799:0] stages;
    always @(posedge clk) stages <= {stages, a};
    assign y = stages[799:792];
endmodule
module Cfu_ram (input clk, input [7:0] address, input [7:0] data, output reg [7:0] y);
    reg [7:0] words [0:255];
    always @(posedge clk) begin
        words[address] <= data;
        y <= words[address];
    end
endmodule
"""


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--coupling", "sw"), "has no engine"),
        (("--lanes", "8,many"), "--lanes takes whole numbers"),
        (("--lanes", "12"), "a multiple of 8"),
        (("--liberty", "missing.lib"), "missing.lib"),
    ],
)
def test_bad_options_are_named(options, cause):
    assert cause in kemsoc("asic", *options, status=2).stderr


def test_only_sizes_that_change_the_engine_are_synthesised(monkeypatch):
    monkeypatch.setattr(library, "nangate45", lambda: None)
    monkeypatch.setattr("kemsoc.support.tools.require", str)
    monkeypatch.setattr("kemsoc.bench.measuring.asic.cfu_verilog", lambda spec: spec.butterflies)
    monkeypatch.setattr(flow, "estimate", lambda butterflies, _: {"built": butterflies})
    with pytest.warns(UserWarning, match="lanes changes nothing"):
        records = api.asic("ml-kem-768", lanes=[8, 16], butterflies=[2, 8])
    assert [(r["lanes"], r["butterflies"], r["built"]) for r in records] == [(0, 2, 2), (0, 8, 8)]
    with pytest.raises(UsageError, match="lanes must be a whole number"):
        api.asic(lanes="many")


@pytest.mark.slow
@needs_tools
def test_a_circuit_of_known_cells_has_their_area():
    record = flow.estimate(SHIFTER_AND_RAM, library.nangate45())
    assert record["units"]["shifter"] == record["area_um2"] == round(800 * FLIP_FLOP)
    assert record["gate_equivalents"] == round(800 * FLIP_FLOP / NAND)
    assert record["memory_bits"] == 256 * 8
    # A flip-flop's delay and set-up time come to about an eighth of a nanosecond.
    assert 6000 < record["clock_mhz"] < 12000


@pytest.mark.slow
@needs_tools
@pytest.mark.parametrize("text", ["", "not a library\n", "library (empty) { }\n"])
def test_a_file_that_has_no_cells_is_refused(tmp_path, text):
    (path := tmp_path / "my; cells.lib").write_text(text)
    with pytest.raises(UsageError, match="my; cells"):
        library.read(path)


@pytest.mark.slow
@needs_tools
def test_the_units_of_an_engine_add_up():
    result = kemsoc("asic", "--schemes", "ml-kem-768", "--config", "small", "--json")
    (record,) = json.loads(result.stdout)
    assert sum(record["units"].values()) == pytest.approx(record["area_um2"], abs=10)
    assert record["units"]["keccak"] > 1600 * FLIP_FLOP and "multiplier" not in record["units"]
    assert record["memory_bits"] > 16 * 1024 * 16 and record["kind"] == "estimated"
