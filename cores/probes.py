"""The engine's signals that a simulator watches, by their names in the emitted Verilog."""

from collections.abc import Callable
from typing import NamedTuple

from migen import Signal

from kemsoc.cores.base import Unit
from kemsoc.cores.datapath import Datapath

# They only pass payload on, so their time is the CPU's.
_RELAYS = ("inlet", "comparator")


class Activity(NamedTuple):
    """A unit works while `busy`, unless some pair of `waits` has its first high and second low."""

    busy: str
    waits: list[tuple[str, str]]


class Probes(NamedTuple):
    """Each of `accesses` is a strobe, followed by the parts of the address that goes with it."""

    units: dict[str, Activity]
    accesses: list[tuple[str, ...]]


def probes_of(datapath: Datapath, name_of: Callable[[Signal], str]) -> Probes:
    def activity(label: str, unit: Unit) -> Activity:
        inputs, outputs = ["sink"], ["source"]
        (outputs if label == "unpacker" else inputs).append("keys")
        starved = [(end.ready, end.valid) for n in inputs if (end := getattr(unit, n, None))]
        blocked = [(end.valid, end.ready) for n in outputs if (end := getattr(unit, n, None))]
        return Activity(
            name_of(unit.busy), [(name_of(a), name_of(b)) for a, b in starved + blocked]
        )

    units = {
        label: activity(label, unit)
        for label, unit in vars(datapath).items()
        if isinstance(unit, Unit) and label not in _RELAYS
    }
    ports = datapath.registers.granted_ports
    return Probes(units, [tuple(map(name_of, (p.valid, p.register, p.row))) for p in ports])
