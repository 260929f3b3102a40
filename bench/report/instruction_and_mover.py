"""How much the instruction saves, how much the mover does, and how good the paper's estimate is.

The four couplings differ in two choices: whether commands are instructions, and whether the mover
carries the payload. bench/records/coupling_study.py measures them.
"""

from collections.abc import Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from kemsoc.bench.records import coupling_study as study
from kemsoc.bench.records.plan import RIVALS
from kemsoc.bench.report.results import Results, some
from kemsoc.bench.report.table import Row, Table, percent, span


class View(NamedTuple):
    """What is counted. `omits_software` leaves the cycles of the offloaded products alone."""

    name: str
    level: str
    omits_software: bool


EVERYTHING = View("whole calls, with everything offloaded", "full", False)
CALLS_AT_MUL = View("whole calls, with the products offloaded", "mul", False)
PRODUCTS = View("the offloaded products alone", "mul", True)
VIEWS = (EVERYTHING, CALLS_AT_MUL, PRODUCTS)


class Case(NamedTuple):
    """One operation. `placed` has each coupling's cycles at every placement of the code."""

    scheme: str
    operation: str
    placed: Mapping[str, Sequence[int]]
    dma_setup: Sequence[int]

    def cycles(self, coupling: str) -> float:
        return fmean(self.placed[coupling])

    @property
    def spread(self) -> float:
        """The most that the placement alone moves any coupling's count, as a share of it."""
        return max((max(counts) - min(counts)) / fmean(counts) for counts in self.placed.values())

    @property
    def instruction(self) -> float:
        return self._mean_saving(("mmio", "si"), ("dma", "si-mem"))

    @property
    def mover(self) -> float:
        return self._mean_saving(("mmio", "dma"), ("si", "si-mem"))

    def _mean_saving(self, *changes: tuple[str, str]) -> float:
        """As a share of MMIO's cycles, so that the two savings add up to that of SI-MEM."""
        savings = (self.cycles(before) - self.cycles(after) for before, after in changes)
        return fmean(savings) / self.cycles("mmio")

    @property
    def instruction_beside_mover(self) -> float:
        """What SI-MEM saves, as a share of the DMA's cycles."""
        return 1 - self.cycles("si-mem") / self.cycles("dma")

    @property
    def estimate(self) -> float:
        """That of Farahmand et al. for special instructions: the DMA run less its set-up."""
        return self.cycles("dma") - fmean(self.dma_setup)

    def error(self, coupling: str) -> float:
        return self.estimate / self.cycles(coupling) - 1


def cases(results: Results, view: View) -> list[Case]:
    def case(scheme: str, operation: str) -> Case:
        records = {name: results.placed(scheme, operation, name, view.level) for name in RIVALS}
        placed = {
            name: [
                total - software * view.omits_software
                for total, software in zip(record["cycles"], record["software_cycles"], strict=True)
            ]
            for name, record in records.items()
        }
        return Case(scheme, operation, placed, records["dma"]["setup_cycles"])

    return some(case, ((name, step) for name in study.SCHEME_NAMES for step in study.OPERATIONS))


_HEADINGS = (
    *("The instruction saves", "The mover saves", "SI-MEM saves over DMA"),
    *("Estimate against SI-MEM", "Estimate against SI", "Spread"),
)
_NOTE = (
    f"Measured at {study.CONFIG}, as the mean of {len(study.CODE_GAPS)} placements of the code. "
    "The first two savings are shares of MMIO's cycles. The estimate is too hopeful where it is "
    "below the measurement. The spread is the most that the placement alone moves a count."
)


def _shares(case: Case) -> tuple[float, ...]:
    savings = case.instruction, case.mover, case.instruction_beside_mover
    return *savings, case.error("si-mem"), case.error("si"), case.spread


def summary(results: Results) -> Table:
    def row(view: View) -> Row:
        columns = zip(*map(_shares, cases(results, view)), strict=True)
        return (view.name, *(span((100 * x for x in column), "z.1f") + "%" for column in columns))

    return Table(
        "The instruction and the mover",
        f"From the least to the greatest, over the KEMs' encaps and decaps. {_NOTE}",
        ("Cycles of", *_HEADINGS),
        1,
        some(row, zip(VIEWS)),
    )


def by_case(view: View, results: Results) -> Table:
    def row(case: Case) -> Row:
        *differences, spread = _shares(case)
        cycles = [round(count) for count in (*map(case.cycles, RIVALS), case.estimate)]
        shares = [percent(x) if abs(x) > spread else f"({percent(x)})" for x in differences]
        return (case.scheme, case.operation, *cycles, *shares, percent(spread))

    return Table(
        f"Cycles of {view.name}",
        f"{_NOTE} A figure in brackets is no larger than that spread.",
        ("Scheme", "Operation", *map(str.upper, RIVALS), "Estimate", *_HEADINGS),
        2,
        [row(case) for case in cases(results, view)],
    )
