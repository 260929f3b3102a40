"""The Zynq's Vivado project. Nothing here has run on a board or in Vivado."""

import json
import os
import re
import shutil
import subprocess

import pyslang
import pytest

from kemsoc.boards import digests
from kemsoc.boards.catalogue import ZYNQ_BOARDS
from kemsoc.boards.zynq_design import zynq
from kemsoc.firmware.toolchain.image import Image
from kemsoc.sim.zynq import programs
from kemsoc.sim.zynq.runner import simulate
from kemsoc.soc.design import design
from running.on_soc import kemsoc
from running.on_zynq import HRSS

# Record each command, insist that the files it adds exist, and leave what Vivado would.
VIVADO_STUBS = """
proc unknown {args} { puts $args; return [lindex $args end] }
proc add_files {args} { foreach file [lindex $args end] { close [open $file] } }
proc get_board_parts {args} { return $::env(BOARD_FILES) }
proc get_property {name object} { return $::env($name) }
proc make_wrapper {args} { close [open wrapper.v w]; return wrapper.v }
proc write_bitstream {_ name} { puts "write_bitstream -force $name"; close [open $name w] }
"""
# The DDR has no pin for the address bits in LOST_BITS, and the command named by FAILING fails.
XSDB_STUBS = """
proc unknown {args} {
    if {[string match $::env(FAILING) $args]} { error "it failed" }
    puts $args
}
proc after {args} {}
proc hsi {args} {
    unknown hsi {*}$args
    if {[lindex $args 0] eq "generate_app"} {
        file mkdir [lindex $args end]
        close [open [lindex $args end]/executable.elf w]
    }
}
proc dow {file} { close [open $file]; puts "dow [file tail $file]" }
proc mwr {_ address value} { set ::ddr([expr {$address & ~$::env(LOST_BITS)}]) $value }
proc mrd {_ _ address} { expr {$::ddr([expr {$address & ~$::env(LOST_BITS)}])} }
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


@pytest.fixture
def implemented(zcu104, tmp_path):
    """A copy of the project, after Vivado."""
    folder = shutil.copytree(zcu104.parent, tmp_path / "a [copy]") / "gateware"
    assert source(folder / "xilinx_zcu104.tcl").stderr == ""
    return folder


def load(folder, failing="", lost_bits=0):
    return source(folder / "load.tcl", XSDB_STUBS, FAILING=failing, LOST_BITS=str(lost_bits))


def test_the_fsbl_sets_up_the_ddr_between_the_bitstream_and_the_program(implemented):
    done = load(implemented)
    assert done.stderr == "" and "stale" not in done.stdout and "psu_init" not in done.stdout
    steps = ["-app zynqmp_fsbl", "xilinx_zcu104.bit", "dow executable.elf", "&XFsbl_Exit"]
    steps += ["con -block", "rst -processor\ndow firmware.elf\ncon\n"]
    places = [done.stdout.index(step) for step in steps]
    assert places == sorted(places)
    assert "xsdb load.tcl" in (implemented / "load.tcl").read_text()

    # The FSBL is built once for each hardware.
    assert "zynqmp_fsbl" not in load(implemented).stdout
    source(implemented / "xilinx_zcu104.tcl")
    assert "zynqmp_fsbl" in load(implemented).stdout


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        # With the set-up for x8 chips, a module with x16 chips lacks a bank group's bit.
        ({"lost_bits": 0x4000}, "0x40000000, and reads back as 0x40004000"),
        ({"lost_bits": 0x40}, "the DDR is not set up"),
        ({"lost_bits": 4 << 20}, "the DDR is not set up"),
        ({"failing": "hsi *"}, "the FSBL could not be built (it failed)"),
        ({"failing": "con -block *"}, "the FSBL did not finish (it failed)"),
    ],
)
def test_no_program_is_loaded_into_a_ddr_that_does_not_work(implemented, fault, message):
    done = load(implemented, **fault)
    assert message in done.stderr
    assert "dow firmware.elf" not in done.stdout


def test_the_loader_names_a_bitstream_that_is_stale_or_missing(implemented):
    zynq.write_project(ZYNQ_BOARDS["xilinx_zcu104"], design("zynq-sw"), 200_000_000, implemented)
    assert "The bitstream is stale" in load(implemented).stdout
    (implemented / "xilinx_zcu104.bit").unlink()
    assert "run vivado -mode batch" in load(implemented).stderr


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
    simulated = programs.sources(design("zynq")) / "kemsoc_zynq.v"
    assert digests.of_file(zcu104 / simulated.name) == digests.of_file(simulated)
    report = json.loads((zcu104.parent / "report.json").read_text())
    assert (report["driver"], report["clock_mhz"]) == ("vendor", 250)
    software = zcu104.parent / "software"
    run = simulate(design("zynq"), Image((software / "firmware.elf").read_bytes())).checked()
    assert run.console.splitlines()[-1] == "self-test passed"
    # test_zynq_timing.py runs this one.
    assert (software / "calibrate.elf").read_bytes() == zynq.calibration_firmware([HRSS]).elf


def test_software_alone_gets_the_processing_system_alone(tmp_path):
    folder = build(tmp_path, "xilinx_zcu102", "--coupling", "zynq-sw")
    assert {path.name for path in folder.iterdir()} == {"xilinx_zcu102.tcl", "load.tcl"}
    done = source(folder / "xilinx_zcu102.tcl")
    assert done.stderr == ""
    assert "-part xczu9eg-ffvb1156-2-e" in done.stdout
    assert "CONFIG.PSU__USE__S_AXI_GP2 0" in done.stdout
    assert "CONFIG.PSU_DYNAMIC_DDR_CONFIG_EN 1" in done.stdout
    assert "kemsoc_zynq" not in done.stdout
