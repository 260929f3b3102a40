"""The ULX3S's own top-level Verilog in Verilator, with its UART on a pseudo-terminal."""

import contextlib
import os
import shutil
import signal
import struct
import subprocess
import termios
import tty
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from kemsoc.boards.project import write_project
from kemsoc.boards.radiona_ulx3s import BOARD
from kemsoc.boards.self_test import board_firmware
from kemsoc.firmware.catalogue import tailored
from kemsoc.firmware.scheme import Scheme
from kemsoc.sim import model, verilator
from kemsoc.soc.design import Design
from kemsoc.support import cache
from kemsoc.support.errors import RunError, UsageError

# Near Verilator's own pace, so that bytes and time-outs take about as long as on a board.
CLOCK_HZ = 4_000_000
BAUDRATE = 115200

_HERE = Path(__file__).parent
_RAM_FILE = f"{BOARD.name}_main_ram.init"
_WRITERS = ("board.py", "project.py", "radiona_ulx3s.py", "simulated.py")
_VERDICTS = ("self-test passed", "SELF-TEST FAILED")
_HALTS = ("trap ", "this firmware does not fit")


@dataclass(frozen=True)
class Running:
    port: str
    process: subprocess.Popen[bytes]

    def stop(self) -> bytes:
        """Return what the RAM held, and then the 16 bytes of each FIFO of the UART."""
        self.process.send_signal(signal.SIGUSR1)
        return self.process.communicate()[0]


@contextlib.contextmanager
def simulated_board(
    design: Design, schemes: Sequence[Scheme], announce: Callable[[str], None]
) -> Iterator[Running]:
    """Build and boot it. `announce` hears the steps, and the lines of the self-test."""
    if design.is_zynq:
        raise UsageError(f"a simulated board has the VexRiscv SoC, and not {design.coupling}")
    design = tailored(design, schemes)
    image = board_firmware(design, schemes, CLOCK_HZ, BAUDRATE, simulated=True)

    def generate(folder: Path) -> None:
        announce("Building the simulated board (once)")
        write_project(BOARD, design, image, CLOCK_HZ, BAUDRATE, folder)

    sizes = f"{design.config} {design.lanes} {design.capacity}"
    hardware = f"{design.coupling} {sizes} {sorted(design.units)}"
    key = cache.digest(model.gateware_digest(), *(_HERE / name for name in _WRITERS), hardware)
    project = cache.cached("board", key, generate)
    with boot(project, CLOCK_HZ, BAUDRATE, announce, image.memory) as running:
        yield running


@contextlib.contextmanager
def boot(
    project: Path,
    clock_hz: int,
    baudrate: int,
    announce: Callable[[str], None],
    memory: bytes | None = None,
) -> Iterator[Running]:
    """Run a ULX3S project up to the end of its self-test. `memory` replaces its firmware."""
    with cache.plain_workdir() as folder, contextlib.ExitStack() as stack:
        for source in (*project.glob("*.v"), *(_HERE / "simulation").iterdir()):
            shutil.copy(source, folder)
        verilator.compile_program(folder, BOARD.name, folder / "board")
        # The Verilog reads these when it starts, so other firmware needs no other program.
        for contents in project.glob("*.init"):
            shutil.copy(contents, folder)
        if memory is not None:
            words = struct.iter_unpack("<I", memory)
            (folder / _RAM_FILE).write_text("".join(f"{word:08x}\n" for (word,) in words))

        master, terminal = os.openpty()
        stack.callback(os.close, terminal)
        try:
            _configure(terminal, baudrate)
            command = [str(folder / "board"), str(clock_hz)]
            process = subprocess.Popen(
                command, cwd=folder, stdin=master, stdout=subprocess.PIPE, start_new_session=True
            )
        finally:
            os.close(master)
        stack.enter_context(process)
        stack.callback(process.kill)
        _follow_self_test(terminal, announce)
        yield Running(os.ttyname(terminal), process)


def _configure(terminal: int, baudrate: int) -> None:
    tty.setraw(terminal)
    settings = termios.tcgetattr(terminal)
    settings[tty.ISPEED] = settings[tty.OSPEED] = getattr(termios, f"B{baudrate}")
    termios.tcsetattr(terminal, termios.TCSANOW, settings)


def _follow_self_test(terminal: int, announce: Callable[[str], None]) -> None:
    with contextlib.suppress(OSError), open(terminal, "rb", closefd=False) as lines:
        for raw in lines:
            line = raw.decode(errors="replace").strip()
            announce(line)
            if line in _VERDICTS:
                return
            if line.startswith(_HALTS):
                break
    raise RunError("the simulated board stopped during its self-test")
