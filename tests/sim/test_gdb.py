"""`kemsoc run --gdb`, with a stock GDB."""

import contextlib
import random
import re
import shlex
import shutil
import socket
import subprocess

import pytest

from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.firmware.toolchain.program import Program
from kemsoc.host import user_firmware
from kemsoc.sim.debug import port
from kemsoc.sim.debug.cpu import Cpu
from kemsoc.sim.debug.target import Target
from kemsoc.soc.design import design
from kemsoc.support.errors import RunError
from running.on_soc import CHECKOUT, FIRMWARE, command, kemsoc

SOURCE = FIRMWARE / "cpu/debugged.c"
PATIENCE = 60


@contextlib.contextmanager
def waiting(*options, source=SOURCE, coupling="sw"):
    """The process, and the GDB command that it suggests."""
    arguments = command("run", source, "-O0", "--coupling", coupling, "--gdb-port", 0, *options)
    pipe = subprocess.PIPE
    with subprocess.Popen(arguments, stdout=pipe, stderr=pipe, text=True) as process:
        try:
            yield process, shlex.split(next(x for x in process.stderr if "target remote" in x))
        finally:
            process.terminate()


def session(*steps, options=(), **where):
    """What GDB printed, and kemsoc's status, output and errors."""
    if not shutil.which("gdb-multiarch"):
        pytest.skip("gdb-multiarch is not installed")
    with waiting(*options, **where) as (process, gdb):
        gdb += ["-nx", "-batch", *(word for step in steps for word in ("-ex", step))]
        done = subprocess.run(gdb, capture_output=True, text=True, timeout=PATIENCE)
        output, errors = process.communicate(timeout=PATIENCE)
    return done.stdout + done.stderr, process.returncode, output, errors


def values(text):
    return re.findall(r"\$\d+ = (.*)", text)


def test_breakpoints_steps_and_memory():
    text, status, output, _ = session(
        *("break square if value == 3", "continue", "backtrace", "finish", "delete"),
        *("next", "print total", "print/d bytes", "print/d bytes[5]", "print $pc", "stepi"),
        *("print $pc", "print *(int *)0xF0000000", "continue"),
    )
    assert re.search(r"#0  square \(value=3\).*\n#1 .* in main \(\) at .*debugged.c:15", text)
    returned, total, array, byte, before, after = values(text)
    assert (returned, total, array, byte) == ("9", "14", "{1, 2, 3, 4, 5, 6, 7}", "6")
    first, second = (int(re.search("0x\\w+", pc)[0], 16) for pc in (before, after))
    assert second == first + 4
    assert "Cannot access memory at address 0xf0000000" in text
    assert "exited normally" in text
    assert (status, output) == (0, "total 30, last byte 7\n")


def test_changed_registers_and_memory_reach_the_firmware():
    _, status, output, errors = session(
        *("tbreak *square", "continue", "set $a0 = 0x800", "set var bytes[6] = 200"),
        *("set var mode = 9", "detach"),
    )
    assert output == f"total {0x800**2 + 4 + 9 + 16}, last byte 200\n"
    assert status == 1
    assert "ended with status 9" in errors


@pytest.mark.parametrize(
    ("mode", "signal", "cause"),
    [
        (2, "SIGILL", r"an illegal instruction in main \(debugged.c:22"),
        (3, "SIGSEGV", r"unmapped address 0x00001000 in main \(debugged.c:25"),
    ],
)
def test_a_fault_stops_in_the_debugger(mode, signal, cause):
    text, status, _, errors = session(
        "tbreak main", "continue", f"set var mode = {mode}", "continue", "backtrace"
    )
    assert f"received signal {signal}" in text
    assert re.search(cause, text)
    assert re.search(r"#0 .*main \(\)", text)
    assert status == 1
    assert re.search(cause, errors)


def test_the_cycle_limit_holds_after_detaching():
    steps = ("tbreak main", "continue", "set var mode = 1", "detach")
    _, status, _, errors = session(*steps, options=["--max-cycles", 50_000])
    assert status == 1
    assert "did not end within" in errors


def test_sources_of_the_platform_are_found_and_kill_ends_the_run():
    text, status, _, errors = session("tbreak platform_start", "continue", "list", "kill")
    assert "check_engine();" in text
    assert (status, errors) == (0, "GDB stopped the firmware.\n")


def test_noise_is_refused_and_an_endless_loop_can_be_interrupted():
    def ask(text, then=b""):
        link.sendall(b"$%s#%02x%s" % (text.encode(), sum(text.encode()) % 256, then))
        received = b""
        while not (match := re.search(rb"\$(.*)#..", received)):
            received += link.recv(4096) or pytest.fail("the server hung up")
        return match[1].decode()

    with waiting() as (_, gdb):
        host, number = gdb[-1].split()[-1].split(":")
        with socket.create_connection((host, int(number)), PATIENCE) as link:
            link.sendall(b"\xff\x00 noise $g#00")
            assert link.recv(1) == b"-"
            for request in ("m0,4", "M40000000,2:00", "P21=00000000", "Z0,40000001,4"):
                assert ask(request) == "E0e"
            assert ask("mzz,4") == ask("Z2,40000000,4") == ""
            # A jump to itself, in place of the first instruction.
            assert ask("M40000000,4:6f000000") == "OK"
            assert ask("c", then=b"\x03") == "S02"
            assert ask("g")[-8:] == "00000040"


@pytest.mark.parametrize("coupling", ["sw", pytest.param("si", marks=pytest.mark.slow)])
def test_halting_and_stepping_anywhere_leave_the_answer_alone(coupling):
    chosen, rng, console = design(coupling), random.Random(1), []
    source = CHECKOUT / "examples" / "multiply.c" if chosen.has_engine else SOURCE
    image = user_firmware.build_image(
        chosen, [SCHEMES["ntruhrss701"]], Program([source], ["-O2"]), print
    )
    with port.opened(chosen, image) as link:
        target, stops = Target(Cpu(link), chosen, image, console.append), 0
        run = target.cpu.run
        target.cpu.run = lambda cycles: run(min(cycles, rng.randrange(1, 60)))
        while target.stop.signal is not None and stops < 400:
            target.resume(rng.random() < 0.3, lambda: True)
            stops += 1
        target.run_to_end(1_000_000)
    assert stops > 50
    assert target.stop == (None, None)
    assert chosen.has_engine or b"".join(console).strip() == b"total 30, last byte 7"


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        number = taken.getsockname()[1]
        done = kemsoc("run", SOURCE, "--coupling", "sw", "--gdb-port", number, status=2)
    assert f"port {number}: address already in use" in done.stderr


@pytest.mark.parametrize("option", ["--profile", "--coupling=zynq"])
def test_what_does_not_go_with_gdb_is_refused(option):
    assert "--gdb" in kemsoc("run", SOURCE, "--gdb", option, status=2).stderr


@pytest.mark.slow
@pytest.mark.parametrize("coupling", ["si", "dma"])
def test_stepping_through_engine_instructions_keeps_the_answer(coupling):
    example = CHECKOUT / "examples" / "multiply.c"
    steps = ("tbreak engine_ring", "continue", "stepi 400", "continue")
    text, status, _, errors = session(*steps, source=example, coupling=coupling)
    assert "exited normally" in text
    assert status == 0, errors


def test_a_simulator_that_dies_is_named(monkeypatch):
    monkeypatch.setattr(port.simulators, "simulator", lambda *_: shutil.which("true"))
    # More than a pipe holds, so the simulator has gone before the first request.
    monkeypatch.setattr(port.runner, "initial_ram", lambda *_: b"\1" * 2**20)
    monkeypatch.setattr(port.runner, "harness_settings", lambda *_: {})
    with (
        pytest.raises(RunError, match="the simulator ended unexpectedly"),
        port.opened(design("sw"), None) as debug_port,
    ):
        debug_port.read(0)
