"""The Zynq's Vivado project. Nothing here has run on a board or in Vivado."""

import json
import os
import re
import subprocess

import pyslang
import pytest

from kemsoc.bench.provenance import sources_digest
from kemsoc.firmware.image import Image
from kemsoc.sim.zynq import programs
from kemsoc.sim.zynq.runner import simulate
from kemsoc.soc.design import design
from on_soc import kemsoc
from on_zynq import HRSS

# Record each command, insist that the files it adds exist, and leave what Vivado would.
VIVADO_STUBS = """
proc unknown {args} { puts $args; return [lindex $args end] }
proc add_files {args} { foreach file [lindex $args end] { close [open $file] } }
proc get_board_parts {args} { return $::env(BOARD_FILES) }
proc get_property {name object} { return $::env($name) }
proc make_wrapper {args} {
    set folder vivado/kemsoc.gen/sources_1/bd/system/ip/system_ps_0
    file mkdir $folder
    close [open $folder/psu_init.tcl w]
    return $folder/psu_init.tcl
}
"""
XSCT_STUBS = """
proc unknown {args} { puts $args }
proc after {args} {}
proc dow {file} { close [open $file]; puts "dow [file tail $file]" }
"""
GOOD = {"SLACK": "0.1", "PROGRESS": "100%", "BOARD_FILES": "xilinx.com:zcu104:part0:1.1"}


def build(folder, board, *options):
    arguments = ("--board", board, "--schemes", HRSS.name, "--output-dir", folder / "a {b} $c")
    kemsoc("build", *arguments, *options)
    return (folder / "a {b} $c").rename(folder / "moved [here]") / "gateware"


@pytest.fixture(scope="module")
def zcu104(tmp_path_factory):
    options = ("--coupling", "zynq", "--driver", "vendor", "--sys-clk-freq", "250e6")
    return build(tmp_path_factory.mktemp("zcu104"), "xilinx_zcu104", *options)


def source(script, stubs=VIVADO_STUBS, **answers):
    """From another folder."""
    text = f"{stubs}\nsource $::env(SCRIPT)\n"
    variables = os.environ | GOOD | answers | {"SCRIPT": str(script)}
    options = {"cwd": script.parent.parent, "env": variables, "text": True}
    return subprocess.run(["tclsh"], input=text, capture_output=True, **options)


def test_the_script_takes_the_preset_and_runs_to_a_bitstream(zcu104):
    done = source(zcu104 / "xilinx_zcu104.tcl")
    assert done.stderr == ""
    steps = [
        "-part xczu7ev-ffvc1156-2-e",
        f"set_property board_part {GOOD['BOARD_FILES']}",
        "apply_board_preset 1",
        "CONFIG.PSU__USE__S_AXI_GP2 1",
        "FREQ 200.0} bus_clock",
        "FREQ 250.0} engine_clock",
        "-offset 0xa0000000",
        "write_bitstream -force xilinx_zcu104.bit",
    ]
    places = [done.stdout.index(step) for step in steps]
    assert places == sorted(places)

    loaded = source(zcu104 / "load.tcl", XSCT_STUBS)
    assert loaded.stderr == ""
    assert re.search(r"(?s)xilinx_zcu104.bit.*psu_init\n.*dow firmware.elf\ncon", loaded.stdout)


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ({"SLACK": "-0.1"}, "timing is not met"),
        ({"PROGRESS": "40%"}, "implementation failed"),
        ({"BOARD_FILES": ""}, "no board files for the zcu104"),
    ],
)
def test_the_script_stops_and_says_why(zcu104, answers, message):
    done = source(zcu104 / "xilinx_zcu104.tcl", **answers)
    assert message in done.stderr
    assert "write_bitstream" not in done.stdout


def test_the_verilog_is_sound_and_the_script_wires_all_its_inputs(zcu104):
    compilation = pyslang.ast.Compilation()
    for path in zcu104.glob("*.v"):
        compilation.addSyntaxTree(pyslang.syntax.SyntaxTree.fromFile(str(path)))
    assert [item.code for item in compilation.getAllDiagnostics() if item.isError()] == []

    [top] = compilation.getRoot().topInstances
    ports = {re.sub(r"(?<=_axi)_.*", "", port.name) for port in top.body.portList}
    commands = source(zcu104 / "xilinx_zcu104.tcl").stdout
    wired = set(re.findall(r"(?m)^connect_bd.*\bkem/(\w+)", commands))
    assert ports == wired | {"sending", "receiving", "computing"}

    text = (zcu104 / "kemsoc_zynq.v").read_text()
    assert "ASSOCIATED_BUSIF s_axi:m_axi" in text
    assert 'async_reg = "true"' in text
    driven = re.findall(r"(?m)^assign (.+?) =", text)
    assert len(driven) == len(set(driven))
    constraints = source(zcu104 / "kemsoc_zynq.xdc").stdout
    assert re.findall(
        r"-from system_i/(\w+)_clock\S+ -to system_i/(\w+)_clock\S+ 4.000", constraints
    ) == [
        ("bus", "engine"),
        ("engine", "bus"),
    ]


def test_vivado_gets_the_top_level_that_is_simulated_and_programs_that_run_on_it(zcu104):
    simulated = programs.sources(design("zynq"))
    assert sources_digest(zcu104, "kemsoc_zynq.v") == sources_digest(simulated, "kemsoc_zynq.v")
    report = json.loads((zcu104.parent / "report.json").read_text())
    assert (report["driver"], report["clock_mhz"]) == ("vendor", 250)
    for name, last_line in (("firmware", "self-test passed"), ("calibrate", "# end")):
        image = Image((zcu104.parent / "software" / f"{name}.elf").read_bytes())
        assert simulate(design("zynq"), image).checked().console.splitlines()[-1] == last_line


def test_software_alone_gets_the_processing_system_alone(tmp_path):
    folder = build(tmp_path, "xilinx_zcu102", "--coupling", "zynq-sw")
    assert {path.name for path in folder.iterdir()} == {"xilinx_zcu102.tcl", "load.tcl"}
    done = source(folder / "xilinx_zcu102.tcl")
    assert done.stderr == ""
    assert "-part xczu9eg-ffvb1156-2-e" in done.stdout
    assert "CONFIG.PSU__USE__S_AXI_GP2 0" in done.stdout
    assert "kemsoc_zynq" not in done.stdout
