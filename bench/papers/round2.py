"""The seven KEMs of the Round 2 study, whose experiment is our level hash."""

from collections.abc import Callable
from itertools import combinations, product
from typing import NamedTuple

from kemsoc.bench.measuring.measure import Record
from kemsoc.bench.papers import quoted_round2 as study
from kemsoc.bench.report.results import Results, joined, maybe, some
from kemsoc.bench.report.table import NONE, Cell, Row, Table, figure, percent
from kemsoc.firmware.catalogue import SCHEMES

INTRODUCTION = (
    f"{study.TITLE}, on a Zynq UltraScale+. It offloads products and hashing, as our level hash "
    "does. Each KEM stands here with its set of the lowest security category in the study. Our "
    "NTRU and NTRU Prime are of Round 3, our level also offloads NTRU LPRime's AES, and the study "
    "does not say which Round5 it ran. Its speed-ups are over other software, on an A53."
)


class Trial(NamedTuple):
    """One operation in software, and with products and hashing in the engine."""

    software: Record
    codesign: Record

    @property
    def total(self) -> float:
        return float(self.software["cycles"] / self.codesign["cycles"])

    @property
    def offloaded_cycles(self) -> int:
        return int(self.software["cycles"] - self.codesign["software_cycles"])

    @property
    def accelerator(self) -> float:
        engine = self.codesign["cycles"] - self.codesign["software_cycles"]
        return float(self.offloaded_cycles / engine)


def _trial(results: Results, scheme: str, operation: str, coupling: str = "si") -> Trial:
    return Trial(
        results.software(scheme, operation), results.call(scheme, operation, coupling, "hash")
    )


def _with_coins(record: Record) -> int:
    return int(record["cycles"] + record["random_cycles"])


def speedups(results: Results) -> Table:
    def theirs(scheme: str, operation: str) -> list[Cell]:
        if (paper := study.SPEEDUPS.get((scheme, operation))) is None:
            return [NONE] * 3
        share = NONE if paper.offloaded is None else percent(paper.offloaded / 100)
        return [share, str(paper.accelerator or NONE), str(paper.total)]

    def row(operation: str, scheme: str) -> Row:
        si = _trial(results, scheme, operation)
        dma = maybe(_trial, results, scheme, operation, "dma")
        return (
            *(scheme, operation, si.software["cycles"], si.codesign["cycles"]),
            percent(si.offloaded_cycles / si.software["cycles"]),
            *(figure(si.accelerator), figure(si.total), figure(dma.total) if dma else NONE),
            *theirs(scheme, operation),
        )

    return Table(
        "The Round 2 study: speed-ups",
        "Measured cycles at medium and hash. Offloaded is the share of our software's cycles that "
        "the engine takes over on SI. The accelerator's speed-up divides those cycles by SI's "
        "transfer, set-up and waiting, so work that overlaps with the CPU's costs nothing. The "
        "study's figures are quoted, and are all that its text gives. Except for lightsaber's, "
        "they are the ends of its ranges, and of parameter sets that it does not name.",
        (
            *("Scheme", "Operation", "Software", "SI", "Offloaded", "Accelerator speed-up"),
            *("Total speed-up", "Total on DMA"),
            *("Study: offloaded", "Study: accelerator", "Study: total"),
        ),
        2,
        some(row, product(study.OPERATIONS, study.SCHEMES)),
    )


def randomness(results: Results) -> Table:
    def row(scheme: str) -> Row:
        trial = _trial(results, scheme, "encaps")
        draws, cycles = SCHEMES[scheme].draws["encaps"], trial.codesign["random_cycles"]
        return (
            *(scheme, study.RANDOM_BYTES[scheme], sum(draws), len(draws), cycles),
            percent(cycles / _with_coins(trial.codesign)),
            figure(trial.total),
            figure(_with_coins(trial.software) / _with_coins(trial.codesign)),
        )

    return Table(
        "The Round 2 study: the cost of randombytes",
        "Encapsulation on SI at medium and hash; decapsulation draws nothing. The cycles are "
        "measured, of NIST's known-answer generator with AES-256 in table-free software, and the "
        "share is of both together. The study's bytes are quoted, and come in one call. For the "
        "three KEMs that take the most, it made randombytes over 3 times as fast with SHAKE128.",
        (
            *("Scheme", "Study: bytes", "Bytes", "Calls", "Cycles", "Share"),
            *("Total speed-up", "With randombytes"),
        ),
        1,
        some(row, zip(study.SCHEMES)),
    )


def ranking(results: Results) -> Table:
    def rows(operation: str, counted: str, cycles: Callable[[Record], int]) -> list[Row]:
        trials = some(_trial, [(results, scheme, operation) for scheme in study.SCHEMES])
        before, after = (
            [record["scheme"] for record in sorted(records, key=cycles)]
            for records in zip(*trials, strict=True)
        )
        swaps = sum(after.index(a) > after.index(b) for a, b in combinations(before, 2))
        pairs = len(before) * (len(before) - 1) // 2
        return [
            (operation + counted, "software", ", ".join(before), ""),
            ("", "SI", ", ".join(after), f"{swaps} of {pairs}"),
        ]

    def alone(record: Record) -> int:
        return int(record["cycles"])

    cases = [
        ("encaps", "", alone),
        ("encaps", " with randombytes", _with_coins),
        ("decaps", "", alone),
    ]
    return Table(
        "The Round 2 study: the ranking before and after",
        "By measured cycles, in software and on SI at medium and hash. The study's text gives no "
        "order; it concludes that acceleration affects the ranking, but not dramatically.",
        ("Operation", "On", "Fastest first", "Pairs that change places"),
        3,
        joined(rows, cases),
    )
