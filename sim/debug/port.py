"""The debug port of a simulated VexRiscv, through the program of harness/main.cpp."""

import contextlib
import subprocess
from collections.abc import Iterator
from typing import NamedTuple

from kemsoc.firmware.image import Image
from kemsoc.sim import model, runner
from kemsoc.soc.design import Design
from kemsoc.support import cache
from kemsoc.support.errors import RunError

_NEVER = (1 << 64) - 1


class Progress(NamedTuple):
    """`ending` is "running", "halted", or one of sim/endings.py."""

    ending: str
    cycles: int
    pc: int
    address: int
    console: bytes


class DebugPort:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        self._process = process

    def write(self, address: int, data: int) -> None:
        self._ask(f"write {address} {data}")

    def read(self, address: int) -> int:
        return int(self._ask(f"read {address}"))

    def run(self, cycles: int) -> Progress:
        ending, *numbers, console = self._ask(f"run {cycles}").split(" ")
        elapsed, pc, address = map(int, numbers)
        return Progress(ending, elapsed, pc, address, bytes.fromhex(console))

    def _ask(self, request: str) -> str:
        assert self._process.stdin and self._process.stdout
        with contextlib.suppress(BrokenPipeError):
            print(request, file=self._process.stdin, flush=True)
        if not (answer := self._process.stdout.readline()):
            raise RunError("the simulator ended unexpectedly")
        return answer.rstrip("\n")


@contextlib.contextmanager
def opened(design: Design, image: Image) -> Iterator[DebugPort]:
    """Of a SoC that is halted at its first instruction. A hang is the user's to interrupt."""
    ram = runner.initial_ram(image, runner.Options(), model.RAM_BYTES)
    settings = runner.harness_settings(design, image, runner.Options(cycle_limit=_NEVER))
    settings["idle_limit"] = _NEVER
    command = [str(model.simulator(design, model.Variant.DEBUGGABLE))]
    command += [f"{name}={value}" for name, value in settings.items()]
    with cache.plain_workdir() as folder:
        (folder / "ram.bin").write_bytes(ram)
        pipe = subprocess.PIPE
        with subprocess.Popen(command, cwd=folder, stdin=pipe, stdout=pipe, text=True) as process:
            try:
                yield DebugPort(process)
            finally:
                process.kill()
