"""The instructions that a run sent to the engine, replayed to explain why one was refused."""

import struct
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from kemsoc.isa import disassembler, fields, table
from kemsoc.isa.choices import Cause, Unit
from kemsoc.isa.encoding import Instruction
from kemsoc.sim.analysis.operand_rules import Ring, broken_rules, missing_unit
from kemsoc.sim.simulators import RAM_BYTES
from kemsoc.soc.cfu import engine_spec
from kemsoc.soc.design import Design
from kemsoc.soc.memory_map import RAM_BASE

# Function id, rs1 and rs2.
_ENTRY = struct.Struct("=3I")
_REPLAYED_CAUSES = (Cause.BAD_OPERAND, Cause.UNKNOWN_INSTRUCTION, Cause.BAD_BUFFER)


@dataclass(frozen=True)
class History:
    """`entries` are the bytes of harness/history.hpp, from a run on `design`."""

    design: Design
    entries: bytes = field(repr=False)

    def error(self, status: int) -> str | None:
        """The error in a status word of the engine, if it has one."""
        if fields.STATUS_CAUSE.extract(status, 0) in _REPLAYED_CAUSES:
            culprit = table.lookup(fields.STATUS_CULPRIT.extract(status, 0))
            if texts := [text for row, text in self._refusals() if row is culprit]:
                return texts[-1]
        return disassembler.describe_error(status)

    def last_refusal(self) -> str | None:
        """The last bad operand of the run, found by replaying its instructions.

        The status word cannot tell, because a call of the library wipes it before returning.
        """
        texts = [text for _, text in self._refusals()]
        return texts[-1] if texts else None

    def of_calls(self) -> "History":
        """Only the library's instructions. The user's own may use any unit of the engine."""
        entries = (e for e in _ENTRY.iter_unpack(self.entries) if e[0] not in table.BY_ID)
        return History(self.design, b"".join(_ENTRY.pack(*entry) for entry in entries))

    def beyond(self, units: frozenset[Unit]) -> str | None:
        """The first instruction that an engine with just these units would refuse, and why.

        A mover comes with the coupling, and so needs no naming.
        """
        units |= {Unit.MOVER}
        for _, row, rs1, rs2 in _known(dict.fromkeys(_ENTRY.iter_unpack(self.entries))):
            if lack := missing_unit(row, rs1, rs2, units):
                return f"`{disassembler.describe(row.function_id, rs1, rs2)}`: {lack}"
        return None

    def _refusals(self) -> Iterator[tuple[Instruction, str]]:
        """The first bad operand after each wipe, which is the one that the engine records."""
        spec = engine_spec(self.design)
        ring, has_failed, in_call = Ring(), False, False
        for function_id, row, rs1, rs2 in _known(_ENTRY.iter_unpack(self.entries)):
            is_bare = function_id == row.function_id
            takes_part = row.name not in table.OPEN_TO_ALL
            if takes_part and in_call and is_bare:
                # During a call, the engine refuses other code's instructions for any operands.
                has_failed = True
                continue
            if takes_part and not (in_call or is_bare):
                # A call starts from a wiped engine.
                ring, has_failed, in_call = Ring(), False, True
            if row.name == "wipe":
                ring, has_failed, in_call = Ring(), False, False
            elif has_failed or (row.needs_ring and not ring.n and spec.has(*row.units)):
                has_failed = True
            elif rule := next(
                broken_rules(row, rs1, rs2, spec, ring), _stray_buffer(row, rs1, rs2)
            ):
                has_failed = True
                text = disassembler.describe(row.function_id, rs1, rs2)
                yield row, f"the engine refused {text}: {rule}"
            elif row.name in ("ring", "ring_prime"):
                ring = Ring(fields.N.extract(rs1, rs2), row.name == "ring_prime")


def _stray_buffer(row: Instruction, address: int, size: int) -> str | None:
    end = RAM_BASE + RAM_BYTES
    if fields.ADDRESS in row.fields and not RAM_BASE <= address <= end - size:
        return f"the buffer must lie in main RAM, from {RAM_BASE:#010x} to {end - 1:#010x}"
    return None


def _known(entries: Iterable[tuple[int, ...]]) -> Iterator[tuple[int, Instruction, int, int]]:
    for function_id, rs1, rs2 in entries:
        if row := table.lookup(function_id):
            yield function_id, row, rs1, rs2
