"""The firmware as a debugger sees it: it runs until a breakpoint, a fault or its end."""

from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

from kemsoc.firmware.toolchain.image import Image
from kemsoc.sim.analysis import endings
from kemsoc.sim.analysis.history import History
from kemsoc.sim.debug.cpu import PC, Cpu
from kemsoc.sim.debug.port import Progress
from kemsoc.sim.simulators import RAM_BYTES
from kemsoc.soc.design import Design
from kemsoc.soc.memory_map import RAM_BASE

_EBREAK = (0x00100073).to_bytes(4, "little")
_MEPC, _MCAUSE, _MTVAL = 0x341, 0x342, 0x343
_A0 = 10
# Few enough cycles that Ctrl-C in GDB takes effect at once.
_CYCLES_BETWEEN_POLLS = 20_000


class Signal(IntEnum):
    """In GDB's numbering."""

    INTERRUPT = 2
    ILLEGAL = 4
    TRAP = 5
    SEGMENTATION = 11


class Stop(NamedTuple):
    """`signal` is None once the firmware has ended. `failure` is worded as without a debugger."""

    signal: Signal | None
    failure: str | None = None


class Target:
    """`console` gets the UART's output. `stop` says why the firmware stopped, after `cycles`."""

    def __init__(
        self, cpu: Cpu, design: Design, image: Image, console: Callable[[bytes], None]
    ) -> None:
        self.cpu = cpu
        self.stop = Stop(Signal.TRAP)
        self.cycles = 0
        self._design, self._image, self._console = design, image, console
        self._replaced: dict[int, bytes] = {}
        # The CPU has fetched nothing yet, so it shows no address.
        cpu.registers[PC] = RAM_BASE
        # A trap halts the CPU here, before the handler overwrites any register.
        cpu.halt_at(image.address("trap_entry"))

    @staticmethod
    def reaches(address: int, length: int) -> bool:
        """Whether GDB may touch these bytes. It gets only RAM, since a read may change a device."""
        return RAM_BASE <= address <= address + length <= RAM_BASE + RAM_BYTES

    def set_breakpoint(self, address: int) -> None:
        self._replaced.setdefault(address, self.cpu.read(address, len(_EBREAK)))
        self.cpu.write(address, _EBREAK)

    def clear_breakpoint(self, address: int) -> None:
        if address in self._replaced:
            self.cpu.write(address, self._replaced.pop(address))

    def resume(self, one_step: bool, interrupted: Callable[[], bool]) -> None:
        self.cpu.resume(one_step)
        while True:
            progress = self.cpu.run(_CYCLES_BETWEEN_POLLS)
            self.cycles = progress.cycles
            self._console(progress.console)
            if progress.ending != "running" or interrupted():
                break
        self.cpu.halt()
        # This collects what the UART sent while the halt took hold.
        self._console(self.cpu.run(0).console)
        self.stop = self._diagnose(progress)

    def run_to_end(self, cycle_limit: int) -> None:
        """With no debugger to stop for, every stop but the firmware's end is a failure."""
        if self.stop.signal is None or self.stop.failure:
            return
        for address in list(self._replaced):
            self.clear_breakpoint(address)
        last = self.cycles + cycle_limit
        self.resume(False, lambda: self.cycles >= last)
        pc = self.cpu.registers[PC]
        if self.stop.signal is Signal.INTERRUPT:
            self.stop = self.stop._replace(failure=self._explain("limit", pc))
        elif self.stop.signal is Signal.TRAP:
            self.stop = self.stop._replace(failure=endings.at_breakpoint(self._image, pc))

    def history(self) -> History:
        return History(self._design, self.cpu.engine_history())

    def _diagnose(self, progress: Progress) -> Stop:
        registers = self.cpu.registers
        if progress.ending == "exit":
            return Stop(None, self._explain("exit", progress.pc))
        if progress.ending not in ("running", "halted"):
            failure = self._explain(progress.ending, progress.pc, address=progress.address)
            return Stop(Signal.SEGMENTATION, failure)
        if registers[PC] == self._image.address("trap_entry"):
            trap = [self.cpu.read_csr(number) for number in (_MCAUSE, _MEPC, _MTVAL)]
            # Back at the instruction that trapped, so that a backtrace starts there.
            registers[PC] = trap[1]
            in_handler = [*registers[:_A0], *trap]
            return Stop(Signal.ILLEGAL, self._explain("trap", progress.pc, registers=in_handler))
        return Stop(Signal.TRAP if progress.ending == "halted" else Signal.INTERRUPT)

    def _explain(self, ending: str, pc: int, **details: object) -> str | None:
        report = {"ending": ending, "pc": pc, "pc_before_trap": pc, "cycles": self.cycles}
        report |= {"address": 0, "registers": self.cpu.registers, **details}
        return endings.explain(report, self._image, self.history())
