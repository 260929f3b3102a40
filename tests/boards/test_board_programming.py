"""--load and --flash, against a fake openFPGALoader. Nothing here has run on a board."""

import os

import pytest

from kemsoc.host import cli
from kemsoc.host.commands import build

FAKE = """#!/bin/sh
printf '<%s>' "$@" >>"${0%/*}/calls"
echo >>"${0%/*}/calls"
[ -z "$UNPLUGGED" ] || { echo 'unable to open ftdi device' >&2; exit 1; }
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The only place on PATH, so that no real programmer is ever found."""
    (tmp_path / "openFPGALoader").write_text(FAKE)
    (tmp_path / "openFPGALoader").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    return tmp_path


def bitstream(folder, board):
    path = folder / "-my $dir" / "gateware" / f"{board}.bit"
    path.parent.mkdir(parents=True)
    path.write_text("bits")
    return path


def run(board, *options):
    return cli.main(["build", "--board", board, "--output-dir=-my $dir", *options])


@pytest.mark.parametrize(
    ("board", "name"),
    [
        ("radiona_ulx3s", "ulx3s"),
        ("lattice_ecp5_evn", "ecp5_evn"),
        ("colorlight_i5", "colorlight-i5"),
        ("digilent_arty", "arty_a7_100t"),
    ],
)
def test_an_earlier_bitstream_is_flashed_and_loaded_as_it_is(folder, board, name):
    path = bitstream(folder, board)
    assert run(board, "--load", "--flash") == 0
    # The Colorlight i5 is sold with its flash write-protected. Others may protect a boot loader.
    unprotect = "<--unprotect-flash>" * (board == "colorlight_i5")
    assert (folder / "calls").read_text().splitlines() == [
        f"<--board><{name}><--write-flash><--bitstream><{path}>{unprotect}",
        f"<--board><{name}><--bitstream><{path}>",
    ]
    assert os.listdir(path.parent) == [path.name]


def test_with_build_the_new_bitstream_is_loaded(folder, monkeypatch):
    monkeypatch.setattr(build, "_make", lambda request: bitstream(folder, request.board.name))
    assert run("xilinx_zcu102", "--build", "--load") == 0
    assert "<zcu102>" in (folder / "calls").read_text()


def test_a_missing_programmer_is_named_before_the_build(folder, capsys):
    (folder / "openFPGALoader").unlink()
    assert run("radiona_ulx3s", "--build", "--load") == 1
    assert "openFPGALoader was not found: install" in capsys.readouterr().err
    assert os.listdir(folder) == []


def test_the_programmer_s_own_reason_is_shown(folder, monkeypatch, capsys):
    bitstream(folder, "radiona_ulx3s")
    monkeypatch.setenv("UNPLUGGED", "yes")
    assert run("radiona_ulx3s", "--load") == 1
    assert "unable to open ftdi device" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (("radiona_ulx3s", "--load"), "there is no bitstream at"),
        (("radiona_ulx3s", "--load", "--estimate"), "makes no bitstream"),
        (("xilinx_zcu102", "--flash"), "has no flash"),
        (("xilinx_zcu104", "--coupling", "zynq", "--load"), "xsdb load.tcl"),
    ],
)
def test_what_cannot_be_programmed_is_named(folder, capsys, options, message):
    assert run(*options) == 2
    assert message in capsys.readouterr().err
    assert not (folder / "calls").exists()
