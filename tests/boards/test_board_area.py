"""Area by unit, and designs that do not fit. Stand-ins replace Yosys and nextpnr, unless slow."""

import json
import re
from dataclasses import replace

import pytest

from benches.verilog_text import clocked_names
from kemsoc.boards.areas import attribution, capacity, unit_names
from kemsoc.boards.flows import ecp5
from kemsoc.cores.engine import cfu_verilog
from kemsoc.host import cli
from kemsoc.isa.choices import Unit
from kemsoc.soc.cfu import engine_spec
from kemsoc.soc.design import design
from kemsoc.support import tools
from kemsoc.support.errors import RunError
from outside import stand_in_tools
from outside.stand_in_tools import cell, netlist
from running.on_soc import kemsoc

SMALL = ("--config", "small", "--schemes", "ntruhrss701")


def build(folder, board, *options, status=0):
    assert cli.main(["build", "--board", board, "--output-dir", str(folder), *options]) == status
    return json.loads((folder / "report.json").read_text()) if status == 0 else None


def assert_units_add_up(report):
    for name in capacity.TITLES:
        assert sum(unit[name] for unit in report["units"].values()) == report[name]


@pytest.fixture
def cells(monkeypatch):
    """What the stand-in for Yosys gives."""
    return stand_in_tools.install(monkeypatch).cells


def test_every_register_and_memory_of_the_engine_has_a_unit():
    spec = engine_spec(replace(design(config="small"), units=frozenset(Unit)))
    units = unit_names.engine_units(spec)
    # LiteX names the register of a memory's port after the memory.
    written = {re.sub(r"_(adr|dat)\d+$", "", name) for name in clocked_names(cfu_verilog(spec))}
    assert len(written) > 1000 and written <= units.keys()
    assert {"multiplier", "ntt", "sorter", "inverter", "sha512", "aes"} < set(units.values())
    assert {units[name] for name in units if re.search(r"state[0-4][0-4]$", name)} == {"keccak"}
    assert (units["registers.bank0"], units["sorter.keys0"]) == ("register_file", "sorter")


def test_logic_goes_with_the_nearest_register_that_it_feeds():
    cells = {
        "a": cell("FDRE", [3], [10], "Cfu.v:1"),
        "b": cell("FDRE", [5], [11], "Cfu.v:1"),
        "shared": cell("LUT2", [11, "1"], [1]),
        "far": cell("LUT3", [1], [2]),
        "farther": cell("LUT4", [2], [3]),
        "product": cell("DSP48E2", [1, 12], [5]),
        "Cfu.keys0.0.1": cell("RAMB18E2", [], [12]),
        "ack": cell("FDRE", [], [13], "top.v:9"),
        "pc": cell("FDRE", [13], [14], "VexRiscv_FullCfu.v:9"),
        "pin": cell("LUT1", [14], [15]),
    }
    names = {"Cfu.a": [10], "Cfu.b": [11], "Cfu.wire_of_b": [10], "dma_ack": [13]}
    module = netlist(cells, **names, **{"VexRiscv.ACK": [13], "bus_address": [14]})
    assert attribution.cells_by_unit(module, {"a": "keccak", "b": "ntt", "keys0": "sorter"}) == {
        "keccak": {"FDRE": 1, "LUT3": 1, "LUT4": 1},
        "ntt": {"FDRE": 1, "DSP48E2": 1, "LUT2": 1},
        "sorter": {"RAMB18E2": 1},
        "coupling": {"FDRE": 1},
        "cpu": {"FDRE": 1},
        "system": {"LUT1": 1},
    }


def test_a_routed_build_reports_units_that_add_up(cells, tmp_path, capsys):
    report = build(tmp_path, "lattice_ecp5_evn", *SMALL, "--build")
    assert (report["area_kind"], report["routed_mhz"], report["luts"]) == ("routed", 55, 3)
    assert [report["units"][name]["luts"] for name in ("main_ram", "packing")] == [2, 1]
    assert_units_add_up(report)
    assert "Area, routed at 55 MHz" in capsys.readouterr().out
    top = (tmp_path / "gateware" / "lattice_ecp5_evn.v").read_text()
    divider = {name: int(n) for name, n in re.findall(r"\.(CLK\w+)_DIV *\(\d+'d(\d+)\)", top)}
    assert 12 * divider["CLKFB"] * divider["CLKOS"] == 50 * divider["CLKI"] * divider["CLKOP"]


def test_a_fault_in_sharing_the_area_does_not_lose_the_bitstream(cells, tmp_path, monkeypatch):
    monkeypatch.setattr(unit_names, "engine_units", lambda spec: spec.no_such_thing)
    assert "units" not in build(tmp_path, "colorlight_i5", *SMALL, "--build")
    assert (tmp_path / "gateware" / "colorlight_i5.bit").exists()


def test_too_many_luts_are_named_before_the_route(cells, tmp_path, capsys):
    cells.update({f"lut{n}": cell("LUT4", [], []) for n in range(24_287)})
    build(tmp_path, "colorlight_i5", *SMALL, "--build", status=1)
    errors = capsys.readouterr().err
    assert "needs 24,289 LUTs and the FPGA has 24,288; choose fewer" in errors
    assert "routing" not in errors


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("colorlight_i5", *SMALL, "--lanes", "32"), "36 DSPs and the FPGA has 28; choose fewer"),
        (("colorlight_i5", "--lanes", "8"), "111 block RAMs and the FPGA has 56; choose a smaller"),
        (("digilent_arty", "--integrated-main-ram-size", "0x100000"), "256 block RAMs"),
    ],
)
def test_what_cannot_fit_is_refused_before_any_work(tmp_path, capsys, options, message):
    build(tmp_path, *options, status=2)
    assert f"at least {message}" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


def test_a_xilinx_area_is_an_estimate_and_can_be_too_large(tmp_path, monkeypatch, capsys):
    cells = stand_in_tools.install(monkeypatch).xilinx_cells
    report = build(tmp_path, "digilent_arty", *SMALL, "--estimate")
    assert (report["area_kind"], report["block_rams"]) == ("estimated", 0.5)
    assert "-family xc7" in report["area_method"] and "routed_mhz" not in report
    assert "estimated by Yosys; the clock of 100 MHz is assumed" in capsys.readouterr().out

    cells.update({f"dsp{n}": cell("DSP48E1", [], []) for n in range(241)})
    build(tmp_path, "digilent_arty", *SMALL, "--estimate", status=1)
    assert "an estimated 241 DSPs and the FPGA has 240" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("luts", "message"), [(24_300, "24,300 LUTs and the FPGA has 24,288"), (9, "nextpnr failed")]
)
def test_a_failed_route_names_what_does_not_fit(tmp_path, monkeypatch, luts, message):
    def fail(*_, **__):
        (tmp_path / "nextpnr.log").write_text(f"Info: \t TRELLIS_COMB: {luts:5}/24288   100%\n")
        raise RunError("nextpnr failed")

    monkeypatch.setattr(tools, "run", fail)
    monkeypatch.setattr(ecp5, "_plan", lambda *_: None)
    (tmp_path / "top.lpf").write_text('FREQUENCY PORT "clk25" 25.0 MHz;')
    with pytest.raises(RunError, match=message):
        ecp5.place_and_route(ecp5.Netlist(tmp_path, "top", {}), "LFE5U-25F-6BG381C", 0)


def test_nextpnr_is_told_the_device():
    assert ecp5.device_options("LFE5UM5G-85F-8BG381") == (
        "LFE5UM5G-85F",
        ["--um5g-85k", "--package", "CABGA381", "--speed", "8"],
    )
    assert ecp5.device_options("LFE5U-25F-6BG381C")[1][0] == "--25k"


@pytest.mark.slow
def test_wide_fits_the_zcu102_with_lanes_in_dsps_and_registers_in_block_ram(tmp_path):
    options = ("--board", "xilinx_zcu102", "--config", "wide", "--estimate")
    kemsoc("build", *options, "--output-dir", tmp_path)
    report = json.loads((tmp_path / "report.json").read_text())
    assert all(report[name] <= most for name, most in report["available"].items())
    assert_units_add_up(report)
    units = report["units"]
    assert units["multiplier"]["dsps"] == 768
    assert units["register_file"]["block_rams"] * 36 * 1024 >= 16 * 1024 * 16
    assert units["register_file"]["flip_flops"] < 1024
    # The sponge holds its state, a copy of SHAKE128's block, and a few counters.
    assert 0 <= units["keccak"]["flip_flops"] - (1600 + 1344) < 100
