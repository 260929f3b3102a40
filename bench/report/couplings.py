"""The cycles of SI against those of MMIO and DMA."""

from collections.abc import Iterable

from kemsoc.bench.records.plan import RIVALS, WIDE_RIVALS
from kemsoc.bench.report.results import Results, maybe, some
from kemsoc.bench.report.table import NONE, Cell, Row, Table, figure
from kemsoc.firmware.catalogue import OPERATIONS
from kemsoc.sim.analysis.profile import ACTIVITIES
from kemsoc.soc.design import CONFIGURATIONS

ACTIVITY_NAMES = dict(zip(ACTIVITIES, ("Transfer", "Set-up", "Waiting", "Software"), strict=True))


def _comparison(results: Results, title: str, cases: Iterable[tuple[str, str, str]]) -> Table:
    def row(scheme: str, operation: str, level: str) -> Row:
        mmio, dma, si = results.rivals(scheme, operation, level)
        ratios = figure(results.baseline(scheme, operation) / si), f"{dma / si:.3f}"
        software = results.software(scheme, operation)["cycles"]
        return (scheme, operation, level, software, mmio, dma, si, *ratios)

    return Table(
        title,
        f"Measured cycles with {CONFIGURATIONS['medium'].lanes} lanes. DMA / SI above 1 favours "
        "SI.",
        (
            "Scheme",
            "Operation",
            "Level",
            "Software",
            "MMIO",
            "DMA",
            "SI",
            "SI's speed-up",
            "DMA / SI",
        ),
        3,
        some(row, cases),
    )


def headline(results: Results) -> Table:
    return _comparison(results, "Everything offloaded", results.cases(results.headline, ["full"]))


def headline_levels(results: Results) -> Table:
    return _comparison(results, "The couplings at each level", results.cases(results.headline))


def at_medium(results: Results) -> Table:
    return _comparison(results, "Every scheme at medium", results.cases(results.schemes))


def at_wide(results: Results) -> Table:
    def row(scheme: str, operation: str, level: str) -> Row:
        dma, si = (results.call(scheme, operation, c, level, "wide")["cycles"] for c in WIDE_RIVALS)
        speedup = figure(results.baseline(scheme, operation) / si)
        return (scheme, operation, level, dma, si, speedup, f"{dma / si:.3f}")

    return Table(
        "DMA and SI at wide",
        f"Measured cycles with {CONFIGURATIONS['wide'].lanes} lanes. DMA / SI above 1 favours SI.",
        ("Scheme", "Operation", "Level", "DMA", "SI", "SI's speed-up", "DMA / SI"),
        3,
        some(row, results.cases(results.schemes)),
    )


def of_every_scheme(results: Results) -> Table:
    def row(scheme: str) -> Row:
        def cycles(config: str) -> list[Cell]:
            return [results.call(scheme, op, "si", "full", config)["cycles"] for op in OPERATIONS]

        speedups = (
            figure(results.baseline(scheme, op) / results.call(scheme, op, "si", "full")["cycles"])
            for op in OPERATIONS
        )
        wide = maybe(cycles, "wide") or [NONE] * len(OPERATIONS)
        return (scheme, *cycles("medium"), " / ".join(speedups), *wide)

    return Table(
        "Every KEM on SI",
        "Measured cycles with everything offloaded, at medium and at wide.",
        ("Scheme", *OPERATIONS, "Speed-ups", *(f"Wide: {name}" for name in OPERATIONS)),
        1,
        some(row, zip(results.kems)),
    )


def split(results: Results) -> Table:
    def row(scheme: str, operation: str, level: str, config: str, coupling: str) -> Row:
        record = results.call(scheme, operation, coupling, level, config)
        cycles = (record[f"{activity}_cycles"] for activity in ACTIVITIES)
        return (scheme, operation, level, config, coupling, record["cycles"], *cycles)

    cases = (
        (*case, config, coupling)
        for config in ("medium", "wide")
        for case in results.cases(results.headline)
        for coupling in RIVALS
    )
    return Table(
        "Where the cycles go",
        "Measured. Waiting is for the engine. The records have the same split for every scheme.",
        (
            "Scheme",
            "Operation",
            "Level",
            "Configuration",
            "Coupling",
            "Cycles",
            *ACTIVITY_NAMES.values(),
        ),
        5,
        some(row, cases),
    )
