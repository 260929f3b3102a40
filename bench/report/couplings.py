"""The cycles of the couplings, side by side."""

from collections.abc import Iterable

from kemsoc.bench.measuring import winner
from kemsoc.bench.records.plan import RIVALS, WIDE_RIVALS
from kemsoc.bench.report.cells import coupling_cells, coupling_headings
from kemsoc.bench.report.results import Results, maybe, some
from kemsoc.bench.report.table import NONE, Cell, Row, Table, figure, listed
from kemsoc.firmware.catalogue import OPERATIONS, SCHEMES
from kemsoc.sim.analysis.profile import ACTIVITIES
from kemsoc.soc.design import CONFIGURATIONS

ACTIVITY_NAMES = dict(zip(ACTIVITIES, ("Transfer", "Set-up", "Waiting", "Software"), strict=True))


def _comparison(
    results: Results, title: str, cases: Iterable[tuple[str, str, str]], config: str = "medium"
) -> Table:
    shown = [name for name in results.couplings if config != "wide" or name in WIDE_RIVALS]

    def row(scheme: str, operation: str, level: str) -> Row:
        cycles = results.rival_cycles(scheme, operation, level, config)
        return (
            *(scheme, operation, level, results.software(scheme, operation)["cycles"]),
            *coupling_cells(shown, cycles),
            figure(results.baseline(scheme, operation) / cycles["si"]),
            winner.winner(cycles),
        )

    return Table(
        title,
        f"Measured cycles with {CONFIGURATIONS[config].lanes} lanes. {winner.EXPLANATION}",
        (
            *("Scheme", "Operation", "Level", "Software", *coupling_headings(shown)),
            *("SI's speed-up over software", "Winner"),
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
    return _comparison(results, "The couplings at wide", results.cases(results.schemes), "wide")


def fastest(results: Results) -> Table:
    def row(scheme: str) -> Row:
        operations = SCHEMES[scheme].operations

        def cycles(config: str) -> str:
            calls = (results.call(scheme, name, "si-mem", "full", config) for name in operations)
            return listed(call["cycles"] for call in calls)

        return (scheme, " / ".join(operations), cycles("medium"), cycles("wide"))

    return Table(
        "The fastest builds",
        "Measured cycles on SI-MEM with everything offloaded. Signing is one attempt.",
        ("Scheme", "Operations", "At medium", "At wide"),
        2,
        some(row, ((name,) for name in results.schemes if name in SCHEMES)),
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
        "Measured cycles with everything offloaded, at medium and at wide. The speed-ups are those "
        "of medium over software.",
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
        "Measured cycles of the CPU, by what it is doing. Waiting means waiting for the engine. "
        "The records have this split for every scheme.",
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
