"""The engine's signals that a simulator watches, by their names in the emitted Verilog."""

from collections.abc import Callable
from typing import NamedTuple

from migen import Signal

from kemsoc.cores.base import FunctionalUnit
from kemsoc.cores.datapath import Datapath


class Activity(NamedTuple):
    """The signals that tell whether a unit is working.

    It works while `busy` is high, unless a stream stalls it. Each pair in `waits` is the unit's own
    handshake signal and its partner's: the unit is stalled while the first is high and the second
    low.
    """

    busy: str
    waits: list[tuple[str, str]]


class Probes(NamedTuple):
    """Each unit's activity, and each bus of the register file as (valid, register, row)."""

    units: dict[str, Activity]
    accesses: list[tuple[str, ...]]


def probes_of(datapath: Datapath, name_of: Callable[[Signal], str]) -> Probes:
    def activity(label: str, unit: FunctionalUnit) -> Activity:
        inputs, outputs = ["sink"], ["source"]
        (outputs if label == "unpacker" else inputs).append("keys")
        starved = [(end.ready, end.valid) for n in inputs if (end := getattr(unit, n, None))]
        blocked = [(end.valid, end.ready) for n in outputs if (end := getattr(unit, n, None))]
        return Activity(
            name_of(unit.busy), [(name_of(a), name_of(b)) for a, b in starved + blocked]
        )

    watched = (each.name for each in datapath.declarations if not each.only_relays)
    units = {label: activity(label, datapath.units[label]) for label in watched}
    ports = datapath.registers.granted_ports
    return Probes(units, [tuple(map(name_of, (p.valid, p.register, p.row))) for p in ports])


def watched_signals(datapath: Datapath) -> list[Signal]:
    """The signals that `probes_of` names, which must reach the top Verilog module."""
    signals: list[Signal] = []

    def note(signal: Signal) -> str:
        signals.append(signal)
        return ""

    probes_of(datapath, note)
    return signals
