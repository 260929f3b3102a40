"""What one transfer costs on each coupling."""

from kemsoc.bench import transfers
from kemsoc.bench.records.plan import RIVALS
from kemsoc.bench.report.results import Results, some
from kemsoc.bench.report.table import NONE, Row, Table, figure
from kemsoc.soc.design import design


def crossover(results: Results, direction: str, caches: str, rival: str = "si") -> int | None:
    pair = (results.transfers(name, direction, caches) for name in ("dma", rival))
    return transfers.crossover(*pair)


def cycles_per_word(results: Results, coupling: str, direction: str, caches: str) -> float:
    """The slope between the two longest transfers."""
    cycles = results.transfers(coupling, direction, caches)
    (short, fewer), (long, more) = sorted(cycles.items())[-2:]
    return 4 * (more - fewer) / (long - short)


def by_length(results: Results) -> Table:
    lengths = (8, 64, 512, 2048)

    def row(direction: str, caches: str, coupling: str) -> Row:
        cycles = results.transfers(coupling, direction, caches)
        slope = figure(cycles_per_word(results, coupling, direction, caches))
        overtaken = crossover(results, direction, caches, coupling) or "never"
        has_mover = design(coupling).has_mover
        cells = (*(cycles[n] for n in lengths), slope, NONE if has_mover else overtaken)
        return (direction, caches, coupling, *cells)

    return Table(
        "Single transfers",
        "Measured cycles of one call that sends payload to the engine, or receives it. They "
        "include the mover's set-up and the cache flush, but not the misses that the flush causes "
        "later. Warm means a second call on the same buffer. Lengths are tried in steps of 8 "
        "bytes.",
        (
            *("Direction", "Caches", "Coupling", *(f"{length:,} bytes" for length in lengths)),
            *("Each further word", "DMA is faster from (bytes)"),
        ),
        3,
        some(row, ((*case, name) for case in transfers.CASES for name in RIVALS)),
    )
