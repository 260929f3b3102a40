"""Commands that are killed, or whose output or temporary folder fails them."""

import errno
import os
import shutil
import subprocess
import time
from types import SimpleNamespace

import pytest

from kemsoc.support import cache, tools
from kemsoc.support.errors import RunError
from running.on_soc import case, command


def processes():
    """The parent and the name of each living process, by its id."""
    table = subprocess.check_output(["ps", "-Ao", "pid=,ppid=,stat=,comm="], text=True)
    rows = (line.split(None, 3) for line in table.splitlines())
    return {int(pid): (int(up), name) for pid, up, state, name in rows if state[0] != "Z"}


def wait_for(condition):
    for _ in range(20_000):
        if value := condition():
            return value
        time.sleep(0.05)
    raise AssertionError("it never happened")


@pytest.mark.parametrize(
    "options",
    [
        case("--coupling sw", quick=True),
        case("--coupling zynq-sw", quick=False),
        case("--coupling sw --gdb-port 0", quick=False),
        case("--coupling sw --trace", quick=False),
    ],
)
def test_a_killed_command_leaves_neither_ram_nor_simulator(tmp_path, options):
    source, scratch = tmp_path / "endless.c", tmp_path / "scratch"
    source.write_text("volatile int count;\nint main(void) { for (;;) count++; }\n")
    scratch.mkdir()
    arguments = command("run", source, "--max-cycles", "1e12", *options.split())
    environment = os.environ | {"TMPDIR": str(scratch)}

    def simulators():
        assert victim.poll() is None
        rows = processes().items()
        return [pid for pid, (up, name) in rows if up == victim.pid and name.endswith("simulator")]

    with subprocess.Popen(arguments, env=environment, cwd=tmp_path) as victim:
        try:
            [simulator] = wait_for(simulators)
        finally:
            victim.kill()
    wait_for(lambda: simulator not in processes())
    # GDB reads the firmware from a file, and Verilator 5.006 lists the signals' names in one.
    left = {path.name for path in scratch.rglob("*") if path.is_file()}
    assert left <= {"firmware.elf", "trace.fst.hier"}


@pytest.mark.parametrize(
    ("redirection", "status", "message"),
    [
        (">&-", 1, "standard output is closed; to discard it, redirect it to /dev/null"),
        (">/dev/full", 1, "cannot write standard output: No space left on device"),
        (">/dev/null 2>&- <&-", 0, None),
    ],
)
def test_closed_or_full_streams(redirection, status, message):
    script = ["sh", "-c", f'"$@" {redirection}', "sh", *command("list")]
    done = subprocess.run(script, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (status, f"kemsoc: {message}\n" if message else "")


def test_a_pipe_without_a_reader_is_noticed_before_any_work():
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer) as pipe:
        done = subprocess.run(command("compare"), stdout=pipe, stderr=subprocess.PIPE, text=True)
    assert done.stderr == "kemsoc: standard output was closed by its reader\n"
    assert done.returncode == 141


def test_a_full_temporary_folder_is_named_whatever_the_tool_says(tmp_path, monkeypatch):
    def usage(folder):
        return SimpleNamespace(total=2**30, free=0 if folder.is_relative_to(tmp_path) else 2**30)

    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr(shutil, "disk_usage", usage)
    message = f"the temporary folder {tmp_path} is full: .* TMPDIR"
    with pytest.raises(RunError, match=f"compiling failed: {message}"):
        tools.run(["sh", "-c", "echo unexpected end of file >&2; exit 1"], what="compiling")
    with pytest.raises(RunError, match=message), cache.plain_workdir():
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
