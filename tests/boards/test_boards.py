"""Board projects and their firmware. Nothing here has run on a board or in Vivado."""

import json
import os
import re
import subprocess
import sys
from dataclasses import replace

import pyslang
import pytest

from kemsoc.boards import digests
from kemsoc.boards.catalogue import BOARDS
from kemsoc.boards.flows import ecp5
from kemsoc.boards.programs.self_test import self_test_firmware
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.toolchain.image import Image
from kemsoc.isa.choices import Unit
from kemsoc.sim import runner
from kemsoc.soc.design import design
from kemsoc.support.errors import RunError, UsageError
from running.on_soc import CHECKOUT, kemsoc

HRSS, HPS = SCHEMES["ntruhrss701"], SCHEMES["ntruhps2048509"]
SELF_TESTED = [HPS, HRSS]
SMALL = ("--config", "small", "--schemes", HRSS.name)

# Records each command, and insists that the files it names exist.
VIVADO_STUBS = """
proc unknown {args} {
    puts $args
    if {[lindex $args 0] in {read_verilog read_xdc}} { close [open [lindex $args end]] }
}
proc get_property {args} { return $::env(SLACK) }
source $::env(SCRIPT)
"""


# The part, the input clock's period, and the pins with their ports.
XILINX = {
    "xilinx_zcu102": (
        "xczu9eg-ffvb1156-2-e",
        "8.0",
        "G21 clk125_p F21 clk125_n AM13 cpu_reset F13 serial_tx E13 serial_rx AG14 user_led0",
    ),
    "digilent_arty": (
        "xc7a100tcsg324-1",
        "10.0",
        "E3 clk100 C2 cpu_reset D10 serial_tx A9 serial_rx H5 user_led0",
    ),
}


@pytest.fixture(scope="module", params=[n for n, b in BOARDS.items() if b.toolchain == "vivado"])
def xilinx(request, tmp_path_factory):
    """The board's name and gateware, made through litex_build.py, then moved."""
    folder = tmp_path_factory.mktemp("xilinx")
    arguments = ["--board", request.param, *SMALL, "--output-dir", folder / "my {odd} $dir"]
    subprocess.run([sys.executable, CHECKOUT / "litex_build.py", *arguments], check=True)
    return request.param, (folder / "my {odd} $dir").rename(folder / "moved") / "gateware"


@pytest.fixture(scope="module")
def self_test():
    return self_test_firmware(design(), SELF_TESTED)


def test_self_test_prints_its_cycles(self_test):
    lines = runner.simulate(design(), self_test).checked().console.splitlines()
    assert (lines[0], lines[-1]) == ("kemsoc si/full, medium, 32 lanes", "self-test passed")
    for scheme, line in zip(SELF_TESTED, lines[1:-1], strict=True):
        assert re.fullmatch(
            rf"{scheme.name}: correct; cycles: keygen \d+, encaps \d+, decaps \d+", line
        )


def test_self_test_notices_a_wrong_answer(self_test):
    run = runner.simulate(design(), self_test, runner.Options({"self_test_seed_aes256": b"\xff"}))
    wrong = [f"{scheme.name}: WRONG ANSWER" for scheme in SELF_TESTED]
    assert run.console.splitlines()[1:] == [*wrong, "SELF-TEST FAILED"]


@pytest.mark.slow
def test_firmware_stops_on_an_engine_that_lacks_a_unit():
    units = frozenset({Unit.MULTIPLIER})
    run = runner.simulate(
        replace(design(config="small"), units=units), self_test_firmware(design(), [HPS])
    )
    assert run.failure
    assert (
        run.console
        == "this firmware does not fit the engine: it needs the units 0xf and finds 0x1\n"
    )


def test_firmware_that_does_not_fit_is_refused():
    with pytest.raises(UsageError, match="small has 49,152"):
        self_test_firmware(design("sw", config="small"), [HRSS])


def test_vivado_script_runs_to_a_bitstream_only_if_timing_is_met(xilinx):
    name, folder = xilinx

    def commands(slack):
        options = {
            "cwd": folder,
            "env": os.environ | {"SLACK": slack, "SCRIPT": f"{name}.tcl"},
            "text": True,
        }
        return subprocess.run(["tclsh"], input=VIVADO_STUBS, capture_output=True, **options)

    good, late = commands("0.1"), commands("-0.1")
    assert good.stderr == ""
    assert f"-part {XILINX[name][0]}" in good.stdout
    assert "write_bitstream" in good.stdout
    assert "timing is not met" in late.stderr
    assert "write_bitstream" not in late.stdout


def test_xilinx_verilog_pins_and_firmware(xilinx):
    name, folder = xilinx
    compilation = pyslang.ast.Compilation()
    for path in folder.glob("*.v"):
        compilation.addSyntaxTree(pyslang.syntax.SyntaxTree.fromFile(str(path)))
    errors = [item for item in compilation.getAllDiagnostics() if item.isError()]
    unknown = {str(item.args[0]) for item in errors if item.code == pyslang.Diags.UnknownModule}
    assert unknown <= {"BUFG", "FDCE", "FDPE", "IBUFDS", "MMCME2_ADV", "MMCME4_ADV", "PLLE2_ADV"}
    assert [item.code for item in errors if item.code != pyslang.Diags.UnknownModule] == []

    constraints = (folder / f"{name}.xdc").read_text()
    pins = dict(re.findall(r"set_property LOC (\w+) \[get_ports \{(\w+)\}\]", constraints))
    _, period, expected = XILINX[name]
    assert pins == dict(re.findall(r"(\w+) (\w+)", expected))
    assert f"-period {period}" in constraints

    if name == "xilinx_zcu102":
        # Its clock pin is in a high-density bank, which reaches an MMCM only through a BUFG.
        text = (folder / f"{name}.v").read_text()
        received = re.search(r"(?s)\nIBUFDS .*?\.O +\((\w+)\)", text)[1]
        buffered = re.search(rf"\nBUFG [^;]*\.I +\({received}\)[^;]*\.O +\((\w+)\)", text)[1]
        into_mmcm = re.search(r"\.CLKIN1 +\((\w+)\)", text)[1]
        assert f"assign {into_mmcm} = {buffered};" in text

    image = Image((folder.parent / "software" / "firmware.elf").read_bytes())
    words = (folder / f"{name}_main_ram.init").read_text().split()
    assert b"".join(int(word, 16).to_bytes(4, "little") for word in words) == image.memory


@pytest.fixture(scope="module")
def ulx3s(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ulx3s")
    kemsoc("build", "--board", "radiona_ulx3s", *SMALL, "--output-dir", folder)
    return folder


def test_a_route_s_digest_follows_from_its_options_in_another_process(ulx3s, monkeypatch):
    report = json.loads((ulx3s / "report.json").read_text()) | {"seed": 0}
    sources = report["sources"]
    digest = digests.of_route(sources, 0, "router1")
    assert digests.route_digest(report) == digest
    assert digests.of_route(sources | {"radiona_ulx3s_main_ram.init": ""}, 0, "router1") == digest

    others = [digests.route_digest(report | {"seed": 1})]
    others += [digests.route_digest(report | {"nextpnr_router": "router2"})]
    names = ("Cfu.v", "VexRiscv_FullCfu.v", *(f"radiona_ulx3s.{end}" for end in ("v", "lpf", "ys")))
    assert set(names) < set(sources)
    others += [digests.of_route(sources | {name: "edited"}, 0, "router1") for name in names]
    monkeypatch.setattr(digests, "_version", lambda package: "newer")
    others += [digests.of_route(sources, 0, "router1")]
    assert len({digest, *others}) == 1 + len(others)


def test_a_build_holds_only_the_units_that_its_schemes_need(ulx3s):
    engine = (ulx3s / "gateware" / "Cfu.v").read_text()
    assert "state00" in engine
    assert "keys0" not in engine
    for path in (ulx3s / "gateware").iterdir():
        assert sys.prefix not in path.read_text() and "/kemsoc-" not in path.read_text(), path


def test_a_missed_clock_in_the_report_is_an_error():
    clocks = {"a": {"achieved": 90, "constraint": 25}, "b": {"achieved": 49.9, "constraint": 50}}
    with pytest.raises(RunError, match=r"routes at 49\.9 MHz, not 50\.0"):
        ecp5.read_report({"fmax": clocks})


@pytest.mark.slow
def test_an_impossible_clock_fails_the_build(tmp_path):
    arguments = ("--board", "radiona_ulx3s", "--coupling", "sw", "--schemes", HRSS.name, "--build")
    done = kemsoc(
        "build", *arguments, "--sys-clk-freq", "200e6", "--output-dir", tmp_path, status=1
    )
    assert "timing is not met" in done.stderr
    assert not list(tmp_path.rglob("*.bit"))


@pytest.mark.slow
def test_the_soc_routes_at_50_mhz(tmp_path):
    kemsoc("build", "--board", "radiona_ulx3s", "--build", "--output-dir", tmp_path)
    assert json.loads((tmp_path / "report.json").read_text())["routed_mhz"] >= 50
    assert b"LFE5U-85F" in (tmp_path / "gateware" / "radiona_ulx3s.bit").read_bytes()[:64]
