"""Find the first cycle in which two runs differ in timing or addresses.

An observation is what side channels show of a run's measured calls. To stay small, it holds only a
hash for each stretch of cycles. A second run then records the first stretch that differs in full.
"""

from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from kemsoc.firmware.toolchain.image import Image

STRETCH_CYCLES = 1 << 15


class Cycle(NamedTuple):
    """One cycle, with 0 where nothing happens. `pc` is that of the instruction that retires.

    `ram_address` is that of whichever master has the RAM, the mover included. The last two are
    digests, of all units and of all the register file's buses.
    """

    pc: int
    data_address: int
    ram_address: int
    engine_instruction: int
    busy_units: int
    engine_registers: int


class Observation(NamedTuple):
    """A running hash after each stretch of cycles, and the cycles of the stretch asked for."""

    hashes: list[int]
    cycles: list[Cycle]


class Difference(NamedTuple):
    """`cycle` counts from the start of the call, and `place` describes the instruction."""

    cycle: int
    what: str
    place: str


# Runs the firmware, with the number of the stretch to keep.
Recorder = Callable[[int], Observation]

_WHAT = {
    "data_address": "the address of a load or store",
    "ram_address": "an address on the bus",
    "engine_instruction": "the instruction sent to the engine",
    "busy_units": "the time that an engine unit takes",
    "engine_registers": "an address in the engine's registers",
}
_PIPELINE_STAGES = 6
_NOTHING = Cycle(0, 0, 0, 0, 0, 0)


def first_difference(first: Recorder, second: Recorder, image: Image) -> Difference | None:
    stretch = _first_unequal(first(0).hashes, second(0).hashes)
    if stretch is None:
        return None
    ours, theirs = first(stretch).cycles, second(stretch).cycles
    index = _first_unequal(ours, theirs)
    assert index is not None
    one, other = ([*cycles, _NOTHING][index] for cycles in (ours, theirs))
    differing = [what for name, what in _WHAT.items() if getattr(one, name) != getattr(other, name)]
    what, pc = _cause(ours[:index], ours[index:], theirs[index:], differing)
    return Difference(stretch * STRETCH_CYCLES + index, what, image.describe(pc))


def _cause(
    before: Sequence[Cycle], ours: Sequence[Cycle], theirs: Sequence[Cycle], differing: list[str]
) -> tuple[str, int]:
    """What differs, and the address of the instruction to blame.

    A branch or an address shows on the bus, or in the timing, before its instruction retires. So
    this looks at the instructions that are still in the pipeline.
    """
    last_pc = next((cycle.pc for cycle in reversed(before) if cycle.pc), 0)
    upcoming = [[cycle for cycle in cycles if cycle.pc] for cycles in (ours, theirs)]
    next_pc = upcoming[0][0].pc if upcoming[0] else last_pc
    previous_pc = last_pc or next_pc
    for one, other in list(zip(*upcoming, strict=False))[:_PIPELINE_STAGES]:
        if one.pc != other.pc:
            return "the way that a branch goes", previous_pc
        if one.data_address != other.data_address:
            return _WHAT["data_address"], one.pc
        previous_pc = one.pc
    return differing[0] if differing else "the time that an instruction takes", next_pc


def _first_unequal(first: Sequence[object], second: Sequence[object]) -> int | None:
    return next((i for i, (a, b) in enumerate(zip_longest(first, second)) if a != b), None)
