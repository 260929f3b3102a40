"""Follows each command from the port through the queue and the dispatcher's window to its units."""

import bisect
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from kemsoc.isa import disassembler, table
from kemsoc.isa.encoding import Instruction
from kemsoc.sim.timeline import recording as signals
from kemsoc.sim.timeline.recording import Recording


class Queued(NamedTuple):
    """An instruction that entered a queue. It was there from `cycle` on."""

    cycle: int
    row: Instruction
    rs1: int
    rs2: int

    @property
    def text(self) -> str:
        return disassembler.describe(self.row.function_id, self.rs1, self.rs2)

    @property
    def fields(self) -> dict[str, int]:
        return {field.name: field.extract(self.rs1, self.rs2) for field in self.row.fields}

    def registers(self, only_written: bool = False) -> set[int]:
        named = (f for f in self.row.fields if f.writes or (f.reads and not only_written))
        return {field.extract(self.rs1, self.rs2) for field in named}


class Wait(NamedTuple):
    """A reason why a command could not start before the cycle `end`, and who was in its way."""

    end: int
    reason: str
    holder: str | None = None


@dataclass(frozen=True)
class Command:
    """A command that reached the window. `number` counts these from 1, in the order of the program.

    started    the first cycle in which its units were busy; None if a wipe or the end came first
    ends       for each of its units, the cycle in which the dispatcher saw it done
    retired    the cycle in which it left the window, and gave up its registers
    waits      these follow each other, from cycle 0 until it started
    """

    number: int
    queued: Queued
    started: int | None
    ends: Mapping[str, int]
    retired: int
    waits: list[Wait]

    @property
    def label(self) -> str:
        return f"{self.queued.row.name} #{self.number}"


class Queue:
    """The instructions of one of the engine's queues. `signal` changes as each one enters."""

    def __init__(self, recording: Recording, signal: str) -> None:
        waves = recording.waves
        wiping = waves[signals.WIPING]
        self._wipes = [wipe.start for wipe in wiping.pulses()]
        self._entries = iter(
            [
                _answered(recording, cycle - 1)
                for cycle in waves[signal].cycles[1:]
                # A reset and the end of a wipe set the signal back to 0.
                if not (wiping.at(cycle - 1) or wiping.at(cycle))
            ]
        )

    def leaving(self, cycle: int) -> Iterator[Queued]:
        """The oldest entries, for a reader in this cycle. Wipes have dropped the earlier ones."""
        wipes = bisect.bisect_left(self._wipes, cycle)
        wiped = self._wipes[wipes - 1] if wipes else 0
        return (entry for entry in self._entries if entry.cycle > wiped)


def _answered(recording: Recording, cycle: int) -> Queued:
    function_id, rs1, rs2 = (recording.waves[n].at(cycle) for n in ("function_id", "rs1", "rs2"))
    row = table.lookup(function_id)
    assert row is not None, "the port queues only what it knows"
    return Queued(cycle + 1, row, rs1, rs2)


def commands_of(recording: Recording) -> list[Command]:
    waves, names = recording.waves, [unit.name for unit in recording.units]
    live, waiting = waves[signals.LIVE_SLOTS], waves[signals.WAITING_SLOTS]
    queue = Queue(recording, signals.COMMAND_QUEUED)
    commands: list[Command] = []
    in_slot: dict[int, Command] = {}
    last_on: dict[str, Command] = {}
    for admitted, slot in _admissions(recording):
        queued = next(queue.leaving(admitted))
        running = waves[signals.SLOT_UNITS.format(slot)]
        ends = {names[bit]: running.falls(bit, admitted) for bit in _bits(running.at(admitted))}
        started, retired = waiting.falls(slot, admitted), live.falls(slot, admitted)

        awaited = _bits(waves[signals.SLOT_AWAITS.format(slot)].at(admitted))
        obstacles = [_register_wait(queued, in_slot[other]) for other in awaited]
        # A unit is free a cycle before its slot says so.
        obstacles += [
            Wait(last_on[unit].ends[unit] - 1, f"unit {unit}", last_on[unit].label)
            for unit in _with_rivals(recording, ends)
            if unit in last_on
        ]
        waits = _waits(recording, queued.cycle, admitted, started, obstacles)
        has_run = started < retired
        command = Command(
            len(commands) + 1, queued, started if has_run else None, ends, retired, waits
        )
        commands.append(command)
        in_slot[slot] = command
        last_on |= dict.fromkeys(ends, command)
    return commands


def _admissions(recording: Recording) -> Iterator[tuple[int, int]]:
    """The first cycle of each command in the window, and its slot."""
    for before, after in pairwise(recording.waves[signals.LIVE_SLOTS].stretches()):
        for slot in _bits(after.value & ~before.value):
            yield after.start, slot


def _waits(
    recording: Recording, queued: int, admitted: int, started: int, obstacles: list[Wait]
) -> list[Wait]:
    """Why a command started when it did. Of several obstacles, the last to clear is blamed."""
    slots = recording.waves[signals.LIVE_SLOTS].stretches(queued, admitted)
    met_full_window = any(each.value.bit_count() == recording.window for each in slots)
    waits = [Wait(queued, "CPU")]
    if met_full_window:
        waits.append(Wait(admitted, "window"))
    last = max(obstacles, key=lambda obstacle: obstacle.end, default=None)
    if last and last.end > admitted:
        waits.append(last._replace(end=min(last.end, started)))
    return [*waits, Wait(started, "dispatcher")]


def _register_wait(queued: Queued, holder: Command) -> Wait:
    shared = queued.registers(only_written=True) & holder.queued.registers()
    shared |= queued.registers() & holder.queued.registers(only_written=True)
    names = (f"p{number}" for number in sorted(shared))
    return Wait(holder.retired, " ".join(("register", *names)), holder.label)


def _with_rivals(recording: Recording, units: Mapping[str, int]) -> list[str]:
    """These units, and those that never run together with one of them."""
    named = {rival for unit in recording.units if unit.name in units for rival in unit.rivals}
    return [
        unit.name
        for unit in recording.units
        if unit.name in units or unit.name in named or any(r in units for r in unit.rivals)
    ]


def _bits(value: int) -> list[int]:
    return [bit for bit in range(value.bit_length()) if value >> bit & 1]
