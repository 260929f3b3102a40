"""The debug port of a simulated VexRiscv, through the program of harness/main.cpp."""

import contextlib
import subprocess
from collections.abc import Iterator
from typing import NamedTuple

from kemsoc.firmware.toolchain.image import Image
from kemsoc.sim import runner, simulators, streams
from kemsoc.soc.design import Design
from kemsoc.support.errors import RunError

_NEVER = (1 << 64) - 1


class Progress(NamedTuple):
    """`ending` is "running", "halted", or an ending that sim/analysis/endings.py explains."""

    ending: str
    cycles: int
    pc: int
    address: int
    console: bytes


class DebugPort:
    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self._process = process

    def write(self, address: int, data: int) -> None:
        self._ask(f"write {address} {data}")

    def read(self, address: int) -> int:
        return int(self._ask(f"read {address}"))

    def run(self, cycles: int) -> Progress:
        ending, *numbers, console = self._ask(f"run {cycles}").split(" ")
        elapsed, pc, address = map(int, numbers)
        return Progress(ending, elapsed, pc, address, bytes.fromhex(console))

    def history(self) -> bytes:
        return bytes.fromhex(self._ask("history 0"))

    def send(self, data: bytes) -> None:
        assert self._process.stdin
        # The missing answer shows that the simulator has ended.
        with contextlib.suppress(BrokenPipeError):
            self._process.stdin.write(data)
            self._process.stdin.flush()

    def _ask(self, request: str) -> str:
        assert self._process.stdout
        self.send(f"{request}\n".encode())
        if not (answer := self._process.stdout.readline()):
            raise RunError("the simulator ended unexpectedly")
        return answer.decode().rstrip("\n")


@contextlib.contextmanager
def opened(design: Design, image: Image) -> Iterator[DebugPort]:
    """Start a SoC, halted at its first instruction. It has no limit on its cycles or idle time."""
    ram = runner.initial_ram(image, runner.Options(), simulators.RAM_BYTES)
    settings = runner.harness_settings(design, image, runner.Options(cycle_limit=_NEVER))
    settings["idle_limit"] = _NEVER
    command = streams.command_line(
        simulators.simulator(design, simulators.Variant.DEBUGGABLE), settings
    )
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            port = DebugPort(process)
            port.send(streams.ram_message(ram))
            yield port
        finally:
            process.kill()
            # Closing flushes any request that a dead simulator left unread, and that would fail.
            assert process.stdin
            with contextlib.suppress(BrokenPipeError):
                process.stdin.close()
