"""The ULX3S's own top-level Verilog in Verilator, with its UART on a pseudo-terminal."""

import contextlib
import os
import select
import shutil
import signal
import struct
import subprocess
import sys
import termios
import tty
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from kemsoc.boards.programs.own import own_firmware
from kemsoc.boards.programs.self_test import board_firmware
from kemsoc.boards.project import hardware_for, write_project
from kemsoc.boards.targets.radiona_ulx3s import BOARD
from kemsoc.firmware.scheme import Scheme
from kemsoc.firmware.toolchain.image import Image
from kemsoc.firmware.toolchain.program import Program
from kemsoc.sim import verilator
from kemsoc.sim.engine import library as engines
from kemsoc.sim.gateware import gateware_digest
from kemsoc.soc.design import CONFIGURATIONS, Design
from kemsoc.support import cache
from kemsoc.support.errors import RunError, UsageError

# Near Verilator's own pace, so that bytes and time-outs take about as long as on a board.
CLOCK_HZ = 4_000_000
BAUDRATE = 115200

_HERE = Path(__file__).parent
_RAM_FILE = f"{BOARD.name}_main_ram.init"
# The code that shapes the project, apart from the gateware.
_WRITERS = (
    "board.py",
    "pll.py",
    "project.py",
    "targets/radiona_ulx3s.py",
    "simulation/simulated.py",
)
_VERDICTS = {"self-test passed": True, "SELF-TEST FAILED": False}
# The exit statuses of harness/main.cpp.
_HALTED, _ENDED_WELL, _ENDED_BADLY = 3, 4, 5


@dataclass(frozen=True)
class Running:
    port: str
    process: subprocess.Popen[bytes]
    passed_self_test: bool

    def wait(self) -> str:
        """Return why the board stopped, once it has."""
        return _cause_of_end(self.process.wait())

    def ends_well(self) -> bool:
        """Whether a user's firmware has ended with the status 0, once the board has stopped."""
        return self.process.wait() == _ENDED_WELL

    def stop(self) -> bytes:
        """Return what the RAM held, and then the 16 bytes of each FIFO of the UART."""
        self.process.send_signal(signal.SIGUSR1)
        return self.process.communicate()[0]


@contextlib.contextmanager
def simulated_board(
    design: Design, schemes: Sequence[Scheme], announce: Callable[[str], None], ram_bytes: int = 0
) -> Iterator[Running]:
    """Build and boot the board. `announce` hears the steps, and the lines of the self-test."""
    _check_possible(design)
    design = hardware_for(design, schemes)
    image = board_firmware(design, schemes, CLOCK_HZ, BAUDRATE, ram_bytes, simulated=True)
    project = _project(design, image, ram_bytes, announce)
    with boot(project, CLOCK_HZ, BAUDRATE, announce, image.memory) as running:
        yield running


@contextlib.contextmanager
def board_with_program(
    design: Design,
    schemes: Sequence[Scheme],
    program: Program,
    announce: Callable[[str], None],
    ram_bytes: int = 0,
) -> Iterator[Running]:
    """Build and start the board with a user's firmware. Its input waits until main has begun."""
    _check_possible(design)
    ram_bytes = ram_bytes or CONFIGURATIONS[design.config].ram_bytes
    image = own_firmware(program, design, schemes, CLOCK_HZ, ram_bytes, announce)
    design = hardware_for(design, schemes, program.hashes_on_engine(design, image))
    project = _project(design, image, ram_bytes, announce)
    labels = [image.address("main"), image.address("halt")]
    with boot(project, CLOCK_HZ, BAUDRATE, announce, image.memory, labels) as running:
        yield running


def _check_possible(design: Design) -> None:
    if design.is_zynq:
        raise UsageError(f"a simulated board has the VexRiscv SoC, and not {design.coupling}")
    if sys.platform != "linux":
        raise RunError(f"a simulated board needs Linux's pseudo-terminals, not {sys.platform}'s")
    # A missing tool is named before the firmware and the Verilog are made.
    verilator.tool_versions()


def _project(design: Design, image: Image, ram_bytes: int, announce: Callable[[str], None]) -> Path:
    ram_bytes = ram_bytes or CONFIGURATIONS[design.config].ram_bytes

    def generate(folder: Path) -> None:
        announce("Building the simulated board (once)")
        write_project(BOARD, design, image.memory, CLOCK_HZ, BAUDRATE, folder, ram_bytes)

    hardware = f"{design.coupling} {design.engine_key} {CLOCK_HZ} {BAUDRATE} {ram_bytes}"
    key = cache.digest(gateware_digest(), *(_HERE.parent / name for name in _WRITERS), hardware)
    return cache.cached("board", key, generate)


@contextlib.contextmanager
def boot(
    project: Path,
    clock_hz: int,
    baudrate: int,
    announce: Callable[[str], None],
    memory: bytes | None = None,
    labels: Sequence[int] = (),
) -> Iterator[Running]:
    """Run a ULX3S project up to the end of its self-test. `memory` replaces its firmware.

    A user's firmware has no self-test, and `labels` are the addresses of its main and halt.
    """
    with cache.plain_workdir() as folder, contextlib.ExitStack() as stack:
        for source in (*project.glob("*.v"), *(_HERE / "harness").iterdir()):
            shutil.copy(source, folder)
        if has_engine := (project / "Cfu.v").exists():
            engines.put_stand_in(folder)
        verilator.compile_program(folder, BOARD.name, folder / "board")
        if has_engine:
            engines.compile_library(project, folder / engines.LIBRARY_FILE)
        # The Verilog reads these when it starts, so other firmware needs no other program.
        for contents in project.glob("*.init"):
            shutil.copy(contents, folder)
        if memory is not None:
            words = struct.iter_unpack("<I", memory)
            (folder / _RAM_FILE).write_text("".join(f"{word:08x}\n" for (word,) in words))

        try:
            master, terminal = os.openpty()
        except OSError as error:
            raise RunError(f"cannot open a pseudo-terminal: {error.strerror}") from None
        stack.callback(os.close, terminal)
        # Closing the master would discard the last words of a board that stops.
        last_words = stack.enter_context(contextlib.ExitStack())
        last_words.callback(os.close, master)
        _configure(terminal, baudrate)
        process = stack.enter_context(_start(folder, [clock_hz, *labels], master))
        stack.callback(process.kill)
        passed = False
        if not labels:
            passed = _follow_self_test(terminal, process, announce)
            last_words.close()
        yield Running(os.ttyname(terminal), process, passed)


def _start(folder: Path, arguments: Sequence[int], master: int) -> subprocess.Popen[bytes]:
    try:
        return subprocess.Popen(
            [folder / "board", *map(str, arguments)],
            cwd=folder,
            stdin=master,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
    except OSError as error:
        raise RunError(
            f"cannot start the simulated board in {folder.parent}: {error.strerror}; "
            "set TMPDIR to a folder in which programs may run"
        ) from None


def _configure(terminal: int, baudrate: int) -> None:
    tty.setraw(terminal)
    settings = termios.tcgetattr(terminal)
    settings[tty.ISPEED] = settings[tty.OSPEED] = getattr(termios, f"B{baudrate}")
    termios.tcsetattr(terminal, termios.TCSANOW, settings)


def _follow_self_test(
    terminal: int, process: subprocess.Popen[bytes], announce: Callable[[str], None]
) -> bool:
    """Announce each line of the self-test, and return whether it passed."""
    assert process.stdout
    unfinished, last_line = b"", ""
    # The simulator's standard output stays silent, so it becomes readable only by closing.
    while terminal in select.select([terminal, process.stdout.fileno()], [], [])[0]:
        *lines, unfinished = (unfinished + os.read(terminal, 4096)).split(b"\n")
        for line in lines:
            announce(last_line := line.decode(errors="replace").strip())
            if last_line in _VERDICTS:
                return _VERDICTS[last_line]
    cause = _cause_of_end(process.wait())
    if process.returncode == _HALTED and last_line:
        cause += f", after printing: {last_line}"
    raise RunError(f"the simulated board stopped during its self-test: {cause}")


def _cause_of_end(status: int) -> str:
    if status == _HALTED:
        return "its firmware halted"
    if status == _ENDED_BADLY:
        return "its firmware ended with a status other than 0"
    if status == -signal.SIGKILL:
        return "the simulator was killed, perhaps for lack of memory"
    if status < 0:
        return f"the simulator got the signal {-status} ({signal.strsignal(-status)})"
    return f"the simulator ended with status {status}"
