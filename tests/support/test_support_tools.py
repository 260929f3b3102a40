"""Outside programs: finding them, reporting their failures, and leaving none behind."""

import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from kemsoc.support import tools
from kemsoc.support.errors import RunError


def install(folder, name, body=""):
    path = folder / name
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return str(path)


def test_missing_program_names_its_package(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(RunError, match="Debian package verilator"):
        tools.run(["verilator"], what="building")
    with pytest.raises(RunError, match="Debian package gcc-riscv64-unknown-elf"):
        tools.riscv_tool("objdump")
    with pytest.raises(RunError, match=r"building failed: .*No such file"):
        tools.run([str(tmp_path / "absent")], what="building")


def test_riscv_tools_come_from_the_toolchain_that_has_a_compiler(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    install(tmp_path, "riscv64-unknown-elf-objdump")
    install(tmp_path, "riscv-none-elf-gcc")
    objdump = install(tmp_path, "riscv-none-elf-objdump")
    assert tools.riscv_tool("objdump") == objdump


def test_a_header_that_traces_need_names_its_package(tmp_path):
    # As Verilator 5.052 fails without it.
    line = "/usr/share/verilator/include/fstcpp/fstcpp_writer.cpp:18:10: fatal error: lz4.h: No"
    make = install(tmp_path, "make", f"echo '{line} such file or directory' >&2; exit 2")
    with pytest.raises(RunError, match="Debian package liblz4-dev"):
        tools.run([make], what="compiling the simulator")


def test_a_failed_pipe_does_not_quote_its_output():
    with pytest.raises(RunError, match="exit status 3") as caught:
        tools.pipe(["sh", "-c", "cat; exit 3"], b"a secret", what="the simulation")
    assert "secret" not in str(caught.value)


def test_version_is_asked_once(tmp_path):
    program = install(tmp_path, "tool", "echo tool 1.2; echo licence")
    assert tools.version(program) == "tool 1.2"
    os.remove(program)
    assert tools.version(program) == "tool 1.2"


def test_arguments_folder_and_environment_reach_the_program(tmp_path, monkeypatch):
    monkeypatch.setenv("OLD", "kept")
    program = install(tmp_path, "a tool", 'echo "$1 $OLD $NEW"; ls; echo noise >&2')
    output = tools.run([program, "$x; *"], what="running", cwd=tmp_path, env={"NEW": "added"})
    assert output == "$x; * kept added\na tool\n"


@pytest.mark.parametrize(
    ("body", "telling"),
    [
        ("{ seq 500; echo 'a.c:3: error: bad'; seq 500; } >&2; exit 3", "a.c:3: error: bad"),
        ("echo 'ERROR: no route'; seq 500; echo a warning >&2; exit 1", "ERROR: no route"),
        ("seq 500; printf 'last \\377 word'; exit 3", "last \ufffd word"),
        ("exit 3", "exit status 3"),
        ("kill -KILL $$", "killed"),
    ],
)
def test_failure_shows_the_telling_part(tmp_path, body, telling):
    with pytest.raises(RunError, match="compiling failed") as caught:
        tools.run([install(tmp_path, "cc", body)], what="compiling")
    assert telling in str(caught.value)
    assert len(str(caught.value).splitlines()) < 25


def test_timeout_ends_the_program():
    with pytest.raises(RunError, match=r"did not finish in 0\.1 seconds"):
        tools.run(["sleep", "600"], what="simulating", timeout=0.1)


def test_stop_children_ends_a_tree_run_from_another_thread(tmp_path, monkeypatch):
    monkeypatch.setattr(tools, "_stopped", False)
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    program = install(tmp_path, "make", 'sleep 600 >"$1" & wait')
    with ThreadPoolExecutor() as pool:
        future = pool.submit(tools.run, [program, str(pipe)], what="building")
        # The pipe opens when the grandchild has started, and ends when it has died.
        with pipe.open() as grandchild:
            tools.stop_children()
            assert grandchild.read() == ""
        with pytest.raises(RunError, match="building was interrupted"):
            future.result()
    with pytest.raises(RunError, match="interrupted"):
        tools.run(["touch", str(tmp_path / "late")], what="building")
    assert not (tmp_path / "late").exists()


def test_until_ends_a_program_early_or_lets_it_finish(tmp_path):
    script = "import pathlib, time; pathlib.Path('seen').touch(); time.sleep(600)"
    seen = (tmp_path / "seen").exists
    assert tools.run([sys.executable, "-c", script], what="", cwd=tmp_path, until=seen) == ""
    script = "import time; print('a', flush=True); time.sleep(1.5); print('b')"
    assert tools.run([sys.executable, "-c", script], what="", until=lambda: False) == "a\nb\n"
