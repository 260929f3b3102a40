"""Cells that several tables share."""

from collections.abc import Iterable, Mapping, Sequence

from kemsoc.bench.measuring.measure import Record
from kemsoc.bench.papers import quoted
from kemsoc.bench.records import areas
from kemsoc.bench.report.table import NONE, Cell, Row, figure, span

AREA_HEADINGS = ("LUTs", "Flip-flops", "DSPs", "Block RAMs")
CIRCUIT_HEADINGS = (*AREA_HEADINGS, "Slices", "MHz")


def area_cells(area: areas.Area) -> list[Cell]:
    counts = (round(area[name]) for name in ("luts", "flip_flops", "dsps"))
    return [*counts, f"{area['block_rams']:g}"]


def circuit_cells(circuit: quoted.Circuit) -> list[Cell]:
    return [
        *(circuit.luts, circuit.flip_flops, circuit.dsps or NONE, circuit.block_rams),
        *(circuit.slices, circuit.mhz or NONE),
    ]


def time_range(record: Record) -> str:
    ends = record["min_microseconds"], record["max_microseconds"]
    return f"{figure(record['microseconds'])} ({span(ends)})"


def under(names: Row, lines: Iterable[Row]) -> list[Row]:
    """The lines of one group, of which only the first shows its names."""
    return [(*([""] * len(names) if place else names), *line) for place, line in enumerate(lines)]


def coupling_headings(couplings: Sequence[str], suffix: str = "") -> list[str]:
    return [name.upper() + suffix for name in couplings]


def coupling_cells(couplings: Sequence[str], figures: Mapping[str, Cell]) -> list[Cell]:
    return [figures.get(name, NONE) for name in couplings]
