"""Registers, memory and run control, by feeding instructions to a halted VexRiscv.

Accesses thus pass through the CPU's own caches, and see what the firmware would.
"""

from kemsoc.sim.debug.port import DebugPort, Progress

PC = 32

_CONTROL, _INJECT, _HARDWARE_BREAKPOINT = 0x00, 0x04, 0x40
_IS_BUSY, _HIT_BREAKPOINT, _STEP = 1 << 2, 1 << 3, 1 << 4
_SET_HALT, _CLEAR_HALT = 1 << 17, 1 << 25

_LOAD, _IMMEDIATE, _AUIPC, _STORE, _LUI, _JALR, _SYSTEM = 0x03, 0x13, 0x17, 0x23, 0x37, 0x67, 0x73
_FENCE_I = 0x0000100F
# Borrowed for addresses and data. Like all registers, they get their values back on resuming.
_ADDRESS, _DATA = 1, 3
_WORD = (1 << 32) - 1


def _i_type(opcode: int, rd: int = 0, rs1: int = 0, immediate: int = 0, funct3: int = 0) -> int:
    return (immediate & 0xFFF) << 20 | rs1 << 15 | funct3 << 12 | rd << 7 | opcode


class Cpu:
    """`registers` holds x0 to x31 and the pc while the CPU is halted, and may be changed."""

    def __init__(self, port: DebugPort) -> None:
        self._port = port
        self.registers: list[int] = []
        self.halt()

    def halt(self) -> None:
        """Halt the CPU and read its registers. Call this even if it has halted by itself."""
        self._port.write(_CONTROL, _SET_HALT)
        self._settle()
        at_breakpoint = self._port.read(_CONTROL) & _HIT_BREAKPOINT
        pc = self._port.read(_INJECT) if at_breakpoint else self._execute(_AUIPC)
        values = (self._execute(_i_type(_IMMEDIATE, rs1=number)) for number in range(1, PC))
        self.registers = [0, *values, pc]
        self._actual = self.registers.copy()

    def resume(self, one_step: bool) -> None:
        self._load_register(_ADDRESS, self.registers[PC])
        self._execute(_i_type(_JALR, rs1=_ADDRESS))
        for number in range(1, PC):
            self._load_register(number, self.registers[number])
        self._port.write(_CONTROL, _CLEAR_HALT | _STEP * one_step)

    def run(self, cycles: int) -> Progress:
        return self._port.run(cycles)

    def engine_history(self) -> bytes:
        return self._port.history()

    def halt_at(self, address: int) -> None:
        """Move the one hardware breakpoint to this address. Memory stays as it is."""
        self._port.write(_HARDWARE_BREAKPOINT, address | 1)

    def read_csr(self, number: int) -> int:
        return self._execute(_i_type(_SYSTEM, immediate=number, funct3=2))

    def read(self, address: int, length: int) -> bytes:
        words = bytearray()
        for word_address in range(address & ~3, address + length, 4):
            self._load_register(_ADDRESS, word_address)
            words += self._execute(_i_type(_LOAD, rs1=_ADDRESS, funct3=2)).to_bytes(4, "little")
        return bytes(words[address & 3 :][:length])

    def write(self, address: int, data: bytes) -> None:
        for offset, byte in enumerate(data):
            self._load_register(_ADDRESS, address + offset)
            self._load_register(_DATA, byte)
            self._execute(_DATA << 20 | _ADDRESS << 15 | _STORE)
        # The bytes may be code, so the instruction cache is flushed.
        self._execute(_FENCE_I)

    def _load_register(self, number: int, value: int) -> None:
        if self._actual[number] != value:
            # addi extends the sign of its 12 bits.
            self._execute((value + 0x800) & _WORD & ~0xFFF | number << 7 | _LUI)
            self._execute(_i_type(_IMMEDIATE, number, number, value))
            self._actual[number] = value

    def _execute(self, instruction: int) -> int:
        """Run one instruction and return its result, even if its destination is x0."""
        self._port.write(_INJECT, instruction)
        self._settle()
        return self._port.read(_INJECT)

    def _settle(self) -> None:
        while self._port.read(_CONTROL) & _IS_BUSY:
            pass
