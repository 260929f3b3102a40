"""NTRUEncrypt SVES at every level, and Tables 18, 24 and 25 of Sharif's thesis beside ours."""

import re
from collections.abc import Callable

from kemsoc.bench.measure import Record
from kemsoc.bench.plan import RIVALS
from kemsoc.bench.report.results import Results, each, some
from kemsoc.bench.report.table import NONE, Cell, Row, Table, figure, percent
from kemsoc.firmware.scheme import Kind
from kemsoc.firmware.schemes.sves import family as sves

# The set that the thesis profiles and partitions.
PROFILED = "ees401ep1"

# Table 18: the cycles of each step of the circuit, for ees1499ep1 and for ees1087ep1.
CIRCUIT_SETS = ("ees1499ep1", "ees1087ep1")
CIRCUIT = {
    "encrypt": {
        "r and its product": (890, 701),
        "the mask": (1005, 787),
        "masking and the weight test": (97, 70),
        "ciphertext out": (300, 218),
    },
    "decrypt": {
        "ciphertext in": (300, 218),
        "the product by f": (480, 378),
        "reductions": (94, 68),
        "the mask": (1004, 786),
        "unmasking": (2, 2),
        "r and its product": (890, 701),
        "message out": (31, 23),
    },
}
CIRCUIT_TOTALS = {"encrypt": (2292, 1776), "decrypt": (2801, 2182)}

# Tables 24 and 25: encryption's functions, in groups that our profile has too. The two tables
# differ only in the product, and each total is one less than the sum of its rows.
SOFTWARE_PRODUCT, CODESIGN_PRODUCT = 407_988, 857
SOFTWARE_TOTAL, CODESIGN_TOTAL = 458_754, 51_623
_PRODUCT, _OTHER = "the product", "wiping and control"
STEPS = {
    "r and the mask, with their hashing": (18_081, 6_027),
    "packing and unpacking": (5_558, 4_636, 1_391, 5_569),
    "sums and the weight test": (4_173, 2_318, 3_014),
}
_OUR_FUNCTIONS = dict(
    zip(
        STEPS,
        (
            r"compress|mgf1|take_block|finish_message|copy_digest|^pad|sift|scatter|^prepare",
            r"^soft_(un)?pack",
            r"^soft_(scale|count_signs)|^affine",
        ),
        strict=True,
    )
)


def _or_none(cycles: Callable[[], int]) -> Cell:
    found: list[Cell] = [*each(cycles, [()]), NONE]
    return found[0]


def levels(results: Results) -> Table:
    def row(scheme: str, operation: str) -> Row:
        software = results.software(scheme, operation)["cycles"]
        partial = (results.call(scheme, operation, "si", n)["cycles"] for n in ("mul", "hash"))
        mmio, dma, si = results.rivals(scheme, operation, "full")
        wide = _or_none(lambda: results.call(scheme, operation, "si", "full", "wide")["cycles"])
        return (scheme, operation, software, *partial, si, mmio, dma, figure(software / si), wide)

    cases = ((name, step) for name in sves.PARAMETERS for step in Kind.ENCRYPTION.operations)
    return Table(
        "NTRUEncrypt SVES in the thesis's four partitionings",
        "Measured cycles for a message of 32 bytes, at medium but for the last column. The "
        "speed-up is of SI at full over software.",
        (
            *("Scheme", "Operation", "Software", "SI, mul", "SI, hash", "SI, full"),
            *("MMIO, full", "DMA, full", "Speed-up", "SI, full, wide"),
        ),
        2,
        some(row, cases),
    )


def circuit(results: Results) -> Table:
    def ours(operation: str, coupling: str, config: str) -> list[Row]:
        records = [results.call(name, operation, coupling, "full", config) for name in CIRCUIT_SETS]
        moving = (record["transfer_cycles"] for record in records)
        return [
            ("", f"{coupling.upper()}, {config}", "total", *(r["cycles"] for r in records)),
            ("", "", "of which payload in and out", *moving),
        ]

    def rows(operation: str) -> list[Row]:
        steps = CIRCUIT[operation]
        builds = [("si", "wide"), *((coupling, "medium") for coupling in reversed(RIVALS))]
        groups = some(ours, ((operation, *build) for build in builds))
        return [
            (operation, "thesis", "total", *CIRCUIT_TOTALS[operation]),
            *(("", "", step, *cycles) for step, cycles in steps.items()),
            *(row for group in groups for row in group),
        ]

    return Table(
        "Sharif, Table 18: all in hardware",
        "Cycles. The thesis's are quoted, for the longest message, of a circuit with no CPU that "
        "already holds the key and multiplies by its list of indices. Ours are "
        "measured at full, for 32 bytes: a whole API call, which also loads the key, multiplies "
        "densely, samples a fixed number of candidates and wipes. Our steps overlap, so only the "
        "transfers are told apart. The thesis's total for decrypting with ees1087ep1 is 6 more "
        "than the sum of its steps.",
        ("Operation", "Whose", "Step", *CIRCUIT_SETS),
        3,
        [row for group in some(rows, zip(CIRCUIT)) for row in group],
    )


def _by_step(record: Record) -> dict[str, int]:
    steps = {_PRODUCT: record["product_cycles"]} | dict.fromkeys(STEPS, 0)
    for name, cycles in record["functions"].items():
        for step in [step for step in STEPS if re.search(_OUR_FUNCTIONS[step], name)][:1]:
            steps[step] += cycles
    return steps | {_OTHER: record["cycles"] - sum(steps.values())}


def _quoted(product: int) -> dict[str, int]:
    return {_PRODUCT: product} | {step: sum(cycles) for step, cycles in STEPS.items()}


def software_profile(results: Results) -> Table:
    record = results.software(PROFILED, "encrypt")
    theirs = _quoted(SOFTWARE_PRODUCT)

    def cells(cycles: int | None, total: int) -> tuple[Cell, Cell]:
        return (NONE, NONE) if cycles is None else (cycles, percent(cycles / total))

    rows: list[Row] = [
        (step, *cells(theirs.get(step), SOFTWARE_TOTAL), *cells(cycles, record["cycles"]))
        for step, cycles in _by_step(record).items()
    ]
    return Table(
        "Sharif, Table 24: encryption in software",
        f"Cycles of {PROFILED}, with the thesis's ten functions in groups. Its figures are quoted, "
        "from a Cortex-A9 at 667 MHz; where it names the unit, that is a cycle of a 100 MHz timer. "
        "Ours are measured cycles of the VexRiscv, in constant time. Shares are computed here.",
        ("Step", "Thesis", "Its share", "Ours", "Our share"),
        1,
        [*rows, ("total", SOFTWARE_TOTAL, "", record["cycles"], "")],
    )


def codesign_profile(results: Results) -> Table:
    def totals(level: str) -> list[int]:
        return results.rivals(PROFILED, "encrypt", level)

    software = results.software(PROFILED, "encrypt")["cycles"]
    ours = [_by_step(results.call(PROFILED, "encrypt", coupling, "mul")) for coupling in RIVALS]
    theirs = _quoted(CODESIGN_PRODUCT)
    rows: list[Row] = [(s, theirs.get(s, NONE), *(steps[s] for steps in ours)) for s in ours[0]]
    speedups = (SOFTWARE_TOTAL / CODESIGN_TOTAL, *(software / total for total in totals("mul")))
    beyond: list[Row] = [(f"total at {level}", NONE, *totals(level)) for level in ("hash", "full")]
    return Table(
        "Sharif, Table 25: encryption with the product in hardware",
        f"Cycles of {PROFILED}, as in Table 24. The thesis's are quoted, with DMA. Ours are "
        "measured at medium and mul, and the product includes moving its operands. The last two "
        "rows are the partitionings that the thesis proposes beyond that one.",
        ("Step", "Thesis", *(coupling.upper() for coupling in RIVALS)),
        1,
        [
            *rows,
            ("total", CODESIGN_TOTAL, *totals("mul")),
            ("speed-up over software", *map(figure, speedups)),
            *beyond,
        ],
    )
