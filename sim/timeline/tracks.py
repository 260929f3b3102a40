"""A recording as plain data: for each track, spans that follow each other without overlap.

A unit has two tracks. `UNIT` has a span for each command. `UNIT waits` has the cycles in which the
unit did not work, before a command or stalled within one, and each span is named for its reason.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from kemsoc.isa import table
from kemsoc.sim.timeline import recording as signals
from kemsoc.sim.timeline.commands import Command, Queue, commands_of
from kemsoc.sim.timeline.recording import Recording

CPU, FUNCTIONS, MOVER, WIPER = "CPU", "CPU functions", "mover", "wiper"
WAITS = " waits"

_IDLE, _WORKING, _FIRST_STALL = 0, 1, 2


class Span(NamedTuple):
    """The cycles from `start` up to `end`, counted from the start of the call or run."""

    start: int
    end: int
    name: str
    details: Mapping[str, object] = MappingProxyType({})

    @property
    def cycles(self) -> int:
        return self.end - self.start


Tracks = dict[str, list[Span]]


def tracks_of(recording: Recording) -> Tracks:
    """The tracks in the order in which they are shown. Those with no span are left out."""
    tracks = _cpu_tracks(recording)
    if signals.MOVER_HAS_WORDS in recording.waves:
        tracks |= _mover_tracks(recording)
    if recording.units:
        commands = commands_of(recording)
        for unit in recording.handshakes:
            tracks |= _unit_tracks(recording, unit, commands)
        wipes = recording.waves[signals.WIPING].pulses()
        tracks[WIPER] = [Span(start, end, "wipe") for start, end, _ in wipes]
    return {name: spans for name, spans in tracks.items() if spans}


def _cpu_tracks(recording: Recording) -> Tracks:
    waves = recording.waves
    functions = [
        Span(start, end, recording.code[label].function)
        for start, end, label in waves["code"].stretches()
    ]
    stalls = [
        Span(start, end, row.name if (row := table.lookup(value - 1)) else "unknown")
        for start, end, value in waves["stalled_on"].pulses()
    ]
    return {
        CPU: _joined(_activities(recording)),
        FUNCTIONS: _joined(functions),
        CPU + WAITS: stalls,
    }


def _activities(recording: Recording) -> Iterator[Span]:
    """The split of `Profile.by_activity`, cycle by cycle."""
    waves = recording.waves
    for first, last, label in waves["code"].stretches():
        activity = recording.code[label].activity
        for start, end, is_stalled in waves["stalled_on"].stretches(first, last):
            if not is_stalled or activity == "software":
                yield Span(start, end, activity)
                continue
            for part in waves["moving"].stretches(start, end):
                yield Span(part.start, part.end, "transfer" if part.value else "waiting")


def _mover_tracks(recording: Recording) -> Tracks:
    queue = Queue(recording, signals.ORDER_QUEUED)
    spans: list[Span] = []
    waits: list[Span] = []
    for first, last, _ in recording.waves[signals.MOVER_HAS_WORDS].pulses():
        # An order that touches no word passes without a trace.
        order = next(
            each
            for each in queue.leaving(first)
            if each.fields["size"] or each.fields["address"] % 4
        )
        # Its first burst can start a cycle later, and the pause after its last counts as work.
        start, end = first + 1, min(last + 1, recording.cycles)
        if start >= end:
            continue
        parts = recording.waves["moving"].stretches(start, end)
        stalls = [Span(part.start, part.end, "engine") for part in parts if not part.value]
        free = spans[-1].end if spans else 0
        if order.cycle > free:
            waits.append(Span(free, order.cycle, CPU))
        waits += stalls
        details = {"instruction": order.text, "queued": order.cycle}
        spans.append(Span(start, end, order.row.name, details | _work(start, end, stalls)))
    return {MOVER: spans, MOVER + WAITS: waits}


def _unit_tracks(recording: Recording, unit: str, commands: Sequence[Command]) -> Tracks:
    spans: list[Span] = []
    waits: list[Span] = []
    handed_over = 0
    for command in commands:
        if unit not in command.ends or command.started is None:
            continue
        # A pipelined unit holds several commands. Each cycle goes to the oldest of them.
        first, handed_over = max(command.started, handed_over), command.ends[unit]
        busy = [s for s in recording.waves[unit].stretches(first, handed_over) if s.value != _IDLE]
        if not busy:
            continue
        start, end = busy[0].start, busy[-1].end
        own = {"command": command.label}
        stalls = _joined(
            Span(each.start, each.end, _stall(recording, unit, command, each.value), own)
            for each in busy
            if each.value != _WORKING
        )
        waits += [*_waits_from(spans[-1].end if spans else 0, command), *stalls]
        details = {
            **own,
            "instruction": command.queued.text,
            "queued": command.queued.cycle,
            **_work(start, end, stalls),
            "waited_before": _summary(_waits_from(command.queued.cycle, command)),
        }
        spans.append(Span(start, end, command.queued.row.name, details))
    return {unit: spans, unit + WAITS: waits}


def _stall(recording: Recording, unit: str, command: Command, state: int) -> str:
    """The other end of the handshake: the payload, or the command's other units."""
    # The sorter's keys always come from another unit.
    is_for_bytes = "_keys_" not in recording.handshakes[unit][state - _FIRST_STALL]
    if is_for_bytes and table.transfer_of(command.queued.row, command.queued.fields):
        return "payload"
    others = (other for other in command.ends if other != unit and other in recording.handshakes)
    return " ".join(("stream", *others))


def _waits_from(start: int, command: Command) -> Iterator[Span]:
    for end, reason, holder in command.waits:
        if end > start:
            held = {"held_by": holder} if holder else {}
            yield Span(start, end, reason, {"command": command.label, **held})
            start = end


def _work(start: int, end: int, stalls: Sequence[Span]) -> dict[str, object]:
    stalled = sum(stall.cycles for stall in stalls)
    return {"working_cycles": end - start - stalled} | (
        {"waited_within": _summary(stalls)} if stalls else {}
    )


def _summary(waits: Iterable[Span]) -> str:
    """For example "40 for register p3 (ntt #12), 3 for dispatcher"."""
    totals: Counter[str] = Counter()
    for wait in waits:
        holder = wait.details.get("held_by")
        totals[f"{wait.name} ({holder})" if holder else wait.name] += wait.cycles
    return ", ".join(f"{cycles} for {reason}" for reason, cycles in totals.items())


def _joined(spans: Iterable[Span]) -> list[Span]:
    """Neighbours of one name become one span."""
    joined: list[Span] = []
    for span in spans:
        if joined and (joined[-1].end, joined[-1].name) == (span.start, span.name):
            joined[-1] = joined[-1]._replace(end=span.end)
        else:
            joined.append(span)
    return joined
