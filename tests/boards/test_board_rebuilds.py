"""What a later build does to an earlier one, and what --load says of it. No real tool runs."""

import contextlib
import json
import shutil
from types import SimpleNamespace

import pytest

from kemsoc.boards import build, digests, output_folder
from kemsoc.firmware.toolchain.program import Program
from kemsoc.host import cli
from kemsoc.support.errors import RunError
from outside import stand_in_tools

ECP5, XILINX = "radiona_ulx3s", "digilent_arty"
OTHER = ("--uart-baudrate", "9600")


class Folder:
    """Builds into one output folder."""

    def __init__(self, path, capsys):
        self.path, self._capsys, self.board = path, capsys, ECP5

    def build(self, *options, status=0):
        """Return all that it printed."""
        arguments = ["build", "--board", self.board, "--output-dir", str(self.path), *options]
        assert cli.main(arguments) == status
        return "".join(self._capsys.readouterr())

    @property
    def bitstream(self):
        return self.path / "gateware" / f"{self.board}.bit"

    def read(self, name="report.json"):
        return json.loads((self.path / name).read_text())


@pytest.fixture
def tools(monkeypatch):
    """The project is a stand-in too: test_boards.py has real ones."""

    def write_project(request, design, image, folder):
        (folder / f"{request.board.name}.v").write_text(f"{request.baudrate} {request.schemes}")
        (folder / f"{request.board.name}.lpf").write_text('FREQUENCY PORT "clk25" 25.0 MHz;')
        return request.board.platform().device

    monkeypatch.setattr(build, "_programs", lambda *_: {"firmware.elf": SimpleNamespace(elf=b"")})
    monkeypatch.setattr(build, "_write_project", write_project)
    monkeypatch.setattr("kemsoc.boards.areas.unit_names.engine_units", lambda spec: {})
    monkeypatch.setattr(digests, "of_generators", lambda: "these sources")
    return stand_in_tools.install(monkeypatch)


@pytest.fixture
def folder(tools, tmp_path, capsys):
    return Folder(tmp_path / "out", capsys)


@pytest.fixture(params=[ECP5, XILINX])
def built(request, folder):
    folder.board = request.param
    folder.build("--build")
    assert folder.bitstream.read_text() == "bitstream 0"
    return folder


@pytest.mark.parametrize("mode", [(), ("--estimate",)])
def test_the_same_project_again_leaves_the_bitstream_and_its_report_current(built, mode):
    before = built.read()
    assert "still current" in built.build(*mode)
    assert (built.bitstream.read_text(), built.read()) == ("bitstream 0", before)
    assert not before["stale"]
    assert "Loaded: " in built.build("--load")


@pytest.mark.parametrize("mode", [(), ("--estimate",)])
def test_another_project_keeps_both_and_marks_them_stale(built, tools, mode):
    before = built.read()
    assert "now stale" in built.build(*OTHER, *mode)
    assert (built.bitstream.read_text(), built.read()) == ("bitstream 0", before | {"stale": True})
    assert built.read("project.json")["baudrate"] == 9600

    said = built.build("--load", "--flash")
    assert "has changed since it was built" in said
    assert "Loaded (stale): " in said and "Flashed (stale): " in said
    assert len(tools.programmed) == 2

    built.build()
    assert built.read() == before and "Loaded: " in built.build("--load")
    assert "Loaded: " in built.build(*OTHER, "--build", "--load")
    assert (built.bitstream.read_text(), built.read()["baudrate"]) == ("bitstream 1", 9600)


@pytest.mark.parametrize("fault", [RunError("out of memory"), KeyboardInterrupt()], ids=repr)
def test_a_build_that_fails_or_is_interrupted_loses_nothing(built, tools, fault):
    before, tools.fault = built.read(), fault
    with contextlib.suppress(KeyboardInterrupt):
        assert "out of memory" in built.build(*OTHER, "--build", "--load", status=1)
    assert built.bitstream.read_text() == "bitstream 0"
    assert built.read() | {"stale": False} == before
    assert tools.programmed == []
    assert "Loaded (stale)" in built.build(*OTHER, "--load")
    assert "Loaded (stale)" in built.build("--load")

    tools.fault = None
    built.build(*OTHER, "--build")
    assert "Loaded: " in built.build("--load")


def test_an_old_bitstream_does_not_pass_for_one_that_vivado_did_not_write(folder, tools):
    folder.board = XILINX
    folder.build("--build")
    tools.vivado_writes = False
    assert "without writing" in folder.build(*OTHER, "--build", status=1)
    assert folder.read()["stale"]


def test_a_missing_vivado_is_named_and_the_project_is_written(folder, tools):
    folder.board, tools.has_vivado = XILINX, False
    assert "vivado was not found" in folder.build("--build", status=1)
    assert folder.bitstream.with_suffix(".v").exists()


def test_an_estimate_outlasts_a_project_but_not_another_estimate(folder):
    folder.build("--estimate")
    folder.build(*OTHER)
    assert (folder.read()["luts"], folder.read()["stale"]) == (2, True)
    folder.build(*OTHER, "--estimate")
    assert (folder.read()["baudrate"], folder.read()["stale"]) == (9600, False)


@pytest.mark.parametrize(
    "options",
    [
        ("--config", "medium"),
        ("--coupling", "si"),
        ("--offload", "mul"),
        ("--lanes", "16"),
        ("--schemes", "ntruhrss701"),
        ("--sys-clk-freq", "40e6"),
        ("--integrated-main-ram-size", "0x10000"),
        ("--nextpnr-seed", "2"),
        ("--nextpnr-router", "router2"),
        OTHER,
    ],
    ids=" ".join,
)
def test_load_names_an_option_that_the_bitstream_was_not_built_with(folder, options):
    same = ("--config", "small", "--coupling", "dma", "--sys-clk-freq", "50e6")
    folder.build(*same, "--build")
    assert "Loaded: " in folder.build(*same, "--load") and "Loaded: " in folder.build("--load")
    said = folder.build(*options, "--load")
    assert f"{options[0]} asks for" in said and "Loaded (stale)" in said


def test_an_edit_to_the_project_or_to_kemsoc_makes_it_stale(folder, monkeypatch):
    folder.build("--build")
    monkeypatch.setattr(output_folder.source_tree, "sources_digest", lambda: "edited")
    assert "kemsoc's own sources have changed" in folder.build("--load")
    # The project comes out the same, so the edit did not concern it.
    folder.build()
    assert "Loaded: " in folder.build("--load")
    folder.bitstream.with_suffix(".v").write_text("edited")
    assert "Loaded (stale)" in folder.build("--load")


@pytest.mark.parametrize("report", [None, "[", '{"luts": 7, "routed_mhz": 61.8}'])
def test_a_bitstream_from_elsewhere_is_kept_and_never_called_current(folder, report):
    """From Vivado by hand, or from a release that recorded no digests."""
    folder.build()
    folder.bitstream.write_text("theirs")
    if report:
        (folder.path / "report.json").write_text(report)
    assert "Loaded (unchecked)" in folder.build("--load")
    folder.build()
    assert "Loaded (unchecked)" in folder.build("--load")
    folder.build(*OTHER)
    assert "Loaded (stale)" in folder.build("--load")
    assert folder.bitstream.read_text() == "theirs"
    assert ("routed_mhz" in folder.read()) == ("routed_mhz" in str(report))


def test_a_folder_that_was_copied_is_as_current_as_the_original(folder):
    folder.build("--build")
    folder.path = shutil.copytree(folder.path, folder.path.with_name("copy"))
    assert "Loaded: " in folder.build("--load")


@pytest.mark.parametrize(
    ("board", "options", "message"),
    [
        (ECP5, ("--nextpnr-seed", "0"), "--nextpnr-seed goes with --build"),
        (ECP5, ("--estimate", "--nextpnr-router", "router2"), "--nextpnr-router goes with --build"),
        (XILINX, ("--build", "--nextpnr-seed", "1"), "--nextpnr-seed is for the ECP5 boards"),
        ("xilinx_zcu104", ("--coupling=zynq-sw", "--sys-clk-freq=1e8"), "zynq-sw has none"),
        ("xilinx_zcu104", ("--coupling=zynq-sw", "--estimate"), "zynq-sw has none"),
        ("xilinx_zcu104", ("--coupling=zynq", "--sys-clk-freq=1e6"), "from 50"),
        ("xilinx_zcu104", ("--coupling=zynq", "--uart-baudrate=9600"), "115200"),
        ("xilinx_zcu104", ("--coupling=zynq", "--integrated-main-ram-size=1024"), "board's DDR"),
        ("xilinx_zcu104", (), "give --coupling zynq"),
        (ECP5, ("--coupling=zynq",), "has no Zynq"),
        (XILINX, ("--sys-clk-freq=1e6", "--uart-baudrate=9600"), "cannot make 1 MHz"),
    ],
)
def test_an_option_that_cannot_be_obeyed_is_refused_before_any_work(
    folder, board, options, message
):
    folder.board = board
    assert message in folder.build(*options, status=2)
    assert not folder.path.exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("--build", "--estimate"), "--estimate adds nothing"),
        (
            ("--coupling=sw", "--config=wide", "--integrated-main-ram-size=65536"),
            "--config changes",
        ),
        (("--schemes=ml-kem-512", "--lanes=96"), "--lanes changes nothing"),
        (("--driver=vendor",), "--driver changes nothing"),
        (("--sys-clk-freq=33.3e6",), "the PLL makes 33,333,333 Hz, and cannot make 33,300,000"),
    ],
)
def test_an_option_that_is_not_obeyed_to_the_letter_is_named(folder, options, message):
    assert message in folder.build(*options)


@pytest.mark.parametrize("options", [("--coupling=sw",), ("--schemes=ml-kem-512", "--lanes=96")])
def test_a_design_without_lanes_reports_none(folder, options):
    folder.build(*options)
    assert folder.read()["lanes"] == 0


@pytest.mark.parametrize(("scheme", "count"), [("ml-kem-512", 2), ("ntruhrss701", 0)])
def test_the_report_counts_the_butterflies_that_were_built(folder, scheme, count):
    folder.build(f"--schemes={scheme}", "--butterflies=2")
    assert folder.read()["butterflies"] == count


def test_a_bitstream_is_stale_once_the_users_firmware_has_changed(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(Program, "hashes_on_engine", lambda *_: frozenset())
    source = tmp_path / "main.c"
    source.write_text("int main(void) {}")
    folder.build("--build", "--firmware", str(source))
    assert "Loaded: " in folder.build("--load", "--firmware", str(source))
    source.write_text("int main(void) { return 1; }")
    assert "Loaded (stale)" in folder.build("--load", "--firmware", str(source))
