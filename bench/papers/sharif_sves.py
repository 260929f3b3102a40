"""NTRUEncrypt SVES at every level, and Tables 18, 24 and 25 of Sharif's thesis beside ours."""

import re

from kemsoc.bench.measuring.measure import Record
from kemsoc.bench.papers import quoted_sharif as thesis
from kemsoc.bench.records.plan import RIVALS
from kemsoc.bench.report.cells import coupling_cells, coupling_headings
from kemsoc.bench.report.results import Results, joined, maybe, some
from kemsoc.bench.report.table import NONE, Cell, Row, Table, figure, percent
from kemsoc.firmware.kinds.encryption.kind import ENCRYPTION
from kemsoc.firmware.schemes.sves import family as sves

_PRODUCT, _OTHER = "the product", "wiping and control"
# For each of the thesis's steps, a pattern for the names of our functions that do it.
_OUR_FUNCTIONS = dict(
    zip(
        thesis.STEPS,
        (
            r"compress|mgf1|take_block|finish_message|copy_digest|^pad|sift|scatter|^prepare",
            r"^soft_(un)?pack",
            r"^soft_(scale|count_signs)|^affine",
        ),
        strict=True,
    )
)


def levels(results: Results) -> Table:
    others = [name for name in results.couplings if name != "si"]

    def row(scheme: str, operation: str) -> Row:
        software = results.software(scheme, operation)["cycles"]
        partial = (results.call(scheme, operation, "si", n)["cycles"] for n in ("mul", "hash"))
        cycles = results.rival_cycles(scheme, operation, "full")
        wide = maybe(results.call, scheme, operation, "si", "full", "wide")
        last = figure(software / cycles["si"]), wide["cycles"] if wide else NONE
        return (
            scheme,
            operation,
            software,
            *partial,
            *coupling_cells(["si", *others], cycles),
            *last,
        )

    cases = ((name, step) for name in sves.PARAMETERS for step in ENCRYPTION.reported)
    return Table(
        "NTRUEncrypt SVES in the thesis's four partitionings",
        "Measured cycles for a message of 32 bytes. The last column is at wide, and the others at "
        "medium. The speed-up is that of SI at full over software.",
        (
            *("Scheme", "Operation", "Software", "SI, mul", "SI, hash", "SI, full"),
            *(*coupling_headings(others, ", full"), "Speed-up", "SI, full, wide"),
        ),
        2,
        some(row, cases),
    )


def circuit(results: Results) -> Table:
    def ours(operation: str, coupling: str, config: str) -> list[Row]:
        records = [
            results.call(name, operation, coupling, "full", config) for name in thesis.CIRCUIT_SETS
        ]
        moving = (record["transfer_cycles"] for record in records)
        return [
            ("", f"{coupling.upper()}, {config}", "total", *(r["cycles"] for r in records)),
            ("", "", "of which payload in and out", *moving),
        ]

    def rows(operation: str) -> list[Row]:
        steps = thesis.CIRCUIT[operation]
        builds = [("si", "wide"), *((coupling, "medium") for coupling in reversed(RIVALS))]
        return [
            (operation, "thesis", "total", *thesis.CIRCUIT_TOTALS[operation]),
            *(("", "", step, *cycles) for step, cycles in steps.items()),
            *joined(ours, ((operation, *build) for build in builds)),
        ]

    return Table(
        "Sharif, Table 18: all in hardware",
        "The thesis's cycles are quoted, for the longest message. Its circuit has no CPU, already "
        "holds the key, and multiplies by a list of indices. Our cycles are measured at full, for "
        "32 bytes. They cover a whole API call, which also loads the key, multiplies densely, "
        "samples a fixed number of candidates and wipes. Our steps overlap, so only the transfers "
        "are listed separately. The thesis's total for decrypting with ees1087ep1 is 6 more than "
        "the sum of its steps.",
        ("Operation", "Whose", "Step", *thesis.CIRCUIT_SETS),
        3,
        joined(rows, zip(thesis.CIRCUIT)),
    )


def _by_step(record: Record) -> dict[str, int]:
    steps = {_PRODUCT: record["product_cycles"]} | dict.fromkeys(thesis.STEPS, 0)
    for name, cycles in record["functions"].items():
        if step := next((s for s, names in _OUR_FUNCTIONS.items() if re.search(names, name)), None):
            steps[step] += cycles
    return steps | {_OTHER: record["cycles"] - sum(steps.values())}


def _quoted(product: int) -> dict[str, int]:
    return {_PRODUCT: product} | {step: sum(cycles) for step, cycles in thesis.STEPS.items()}


def software_profile(results: Results) -> Table:
    record = results.software(thesis.PROFILED, "encrypt")
    theirs = _quoted(thesis.SOFTWARE_PRODUCT)

    def cells(cycles: int | None, total: int) -> tuple[Cell, Cell]:
        return (NONE, NONE) if cycles is None else (cycles, percent(cycles / total))

    rows: list[Row] = [
        (step, *cells(theirs.get(step), thesis.SOFTWARE_TOTAL), *cells(cycles, record["cycles"]))
        for step, cycles in _by_step(record).items()
    ]
    return Table(
        "Sharif, Table 24: encryption in software",
        f"Cycles of {thesis.PROFILED}, with the thesis's ten functions in groups. Its figures "
        "are quoted, from a Cortex-A9 at 667 MHz; where it names the unit, that is a cycle of a "
        "100 MHz timer. Ours are measured cycles of the VexRiscv, in constant time. Shares are "
        "computed here.",
        ("Step", "Thesis", "Its share", "Ours", "Our share"),
        1,
        [*rows, ("total", thesis.SOFTWARE_TOTAL, "", record["cycles"], "")],
    )


def codesign_profile(results: Results) -> Table:
    def totals(level: str) -> list[Cell]:
        return coupling_cells(shown, results.rival_cycles(thesis.PROFILED, "encrypt", level))

    runs = results.rivals(thesis.PROFILED, "encrypt", "mul")
    shown, ours = list(runs), [_by_step(record) for record in runs.values()]
    software = results.software(thesis.PROFILED, "encrypt")["cycles"]
    theirs = _quoted(thesis.CODESIGN_PRODUCT)
    rows: list[Row] = [(s, theirs.get(s, NONE), *(steps[s] for steps in ours)) for s in ours[0]]
    speedups = (
        thesis.SOFTWARE_TOTAL / thesis.CODESIGN_TOTAL,
        *(software / record["cycles"] for record in runs.values()),
    )
    beyond: list[Row] = [(f"total at {level}", NONE, *totals(level)) for level in ("hash", "full")]
    return Table(
        "Sharif, Table 25: encryption with the product in hardware",
        f"Cycles of {thesis.PROFILED}, as in Table 24. The thesis's are quoted, with DMA. Ours are "
        "measured at medium and mul, and the product includes moving its operands. The last two "
        "rows are the partitionings that the thesis proposes beyond that one.",
        ("Step", "Thesis", *coupling_headings(shown)),
        1,
        [
            *rows,
            ("total", thesis.CODESIGN_TOTAL, *totals("mul")),
            ("speed-up over software", *map(figure, speedups)),
            *beyond,
        ],
    )
