"""SI against MMIO and DMA: cycles, area and single transfers."""

from collections.abc import Iterable

from kemsoc.bench import transfers
from kemsoc.bench.measure import Record
from kemsoc.bench.plan import RIVALS, WIDE_RIVALS
from kemsoc.bench.report.farahmand import area_cells
from kemsoc.bench.report.results import Results, each, some
from kemsoc.bench.report.table import NONE, Cell, Row, Table, figure
from kemsoc.firmware.catalogue import OPERATIONS
from kemsoc.sim.profile import ACTIVITIES
from kemsoc.soc.design import CONFIGURATIONS, OFFLOADS

ACTIVITY_NAMES = dict(zip(ACTIVITIES, ("Transfer", "Set-up", "Waiting", "Software"), strict=True))

_AREA_HEADINGS = ("LUTs", "Flip-flops", "DSPs", "Block RAMs")
_ESTIMATED = "Yosys's estimates for UltraScale+, not placed or routed"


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
        wide = each(cycles, [("wide",)]) or [[NONE] * len(OPERATIONS)]
        return (scheme, *cycles("medium"), " / ".join(speedups), *wide[0])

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


def _engine_areas(results: Results, title: str, schemes: Iterable[str]) -> Table:
    def row(scheme: str, level: str) -> Row:
        engine = results.engine_area(scheme, level)
        totals = (round(engine["luts"] + results.host_area(name)["luts"]) for name in RIVALS)
        return (scheme, level, *area_cells(engine), *totals)

    return Table(
        title,
        f"{_ESTIMATED}. The engine has 32 lanes and only the units of that scheme and level.",
        (
            *("Scheme", "Level", *(f"Engine: {name}" for name in _AREA_HEADINGS)),
            *(f"SoC LUTs: {name.upper()}" for name in RIVALS),
        ),
        2,
        some(row, ((scheme, level) for scheme in schemes for level in OFFLOADS)),
    )


def headline_areas(results: Results) -> Table:
    return _engine_areas(results, "Area at each level", results.headline)


def all_areas(results: Results) -> Table:
    return _engine_areas(results, "Area for every scheme", results.schemes)


def host_areas(results: Results) -> Table:
    return Table(
        "The SoC without its engine",
        f"{_ESTIMATED}: the CPU, bus, UART, timer, medium's RAM and the coupling.",
        ("Coupling", *_AREA_HEADINGS),
        1,
        some(lambda name: (name, *area_cells(results.host_area(name))), zip(("sw", *RIVALS))),
    )


def crossover(results: Results, direction: str, caches: str, rival: str = "si") -> int | None:
    pair = (results.transfers(name, direction, caches) for name in ("dma", rival))
    return transfers.crossover(*pair)


def cycles_per_word(results: Results, coupling: str, direction: str, caches: str) -> float:
    """The slope between the two longest transfers."""
    cycles = results.transfers(coupling, direction, caches)
    (short, fewer), (long, more) = sorted(cycles.items())[-2:]
    return 4 * (more - fewer) / (long - short)


def single_transfers(results: Results) -> Table:
    lengths = (8, 64, 512, 2048)

    def row(direction: str, caches: str, coupling: str) -> Row:
        cycles = results.transfers(coupling, direction, caches)
        slope = figure(cycles_per_word(results, coupling, direction, caches))
        overtaken = crossover(results, direction, caches, coupling) or "never"
        cells = (*(cycles[n] for n in lengths), slope, NONE if coupling == "dma" else overtaken)
        return (direction, caches, coupling, *cells)

    return Table(
        "Single transfers",
        "Measured cycles of one call that moves payload to (send) or from (receive) the engine, "
        "with the DMA's set-up and cache flush, but not the misses that the flush causes later. "
        "Warm is a second call on the same buffer. Lengths go in steps of 8 bytes.",
        (
            *("Direction", "Caches", "Coupling", *(f"{length:,} bytes" for length in lengths)),
            *("Each further word", "DMA is faster from (bytes)"),
        ),
        3,
        some(row, ((*case, name) for case in transfers.CASES for name in RIVALS)),
    )


def routes(results: Results) -> Table:
    def row(record: Record) -> Row:
        schemes = record["schemes"]
        build = f"{record['coupling']}/{record['offload']}"
        counts = ("lanes", "seed", "luts", "flip_flops", "multipliers", "block_rams")
        return (
            *(", ".join(schemes), record["part"], build),
            *(record.get(name, NONE) for name in counts),
            f"{record['routed_mhz']:.1f}",
        )

    return Table(
        "Routed on an ECP5",
        "Measured by nextpnr, for the whole SoC. LUT4 counts include carry chains and distributed "
        "RAM.",
        (
            *("Schemes", "Part", "Build", "Lanes", "Seed"),
            *("LUT4", "Flip-flops", "Multipliers", "Block RAMs", "MHz"),
        ),
        3,
        some(row, zip(results.stored["routes"])),
    )
