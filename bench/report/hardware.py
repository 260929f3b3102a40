"""Area and clock: Yosys's estimates, and the routed builds."""

from collections.abc import Iterable

from kemsoc.bench.measuring.measure import Record
from kemsoc.bench.records.plan import RIVALS
from kemsoc.bench.report.cells import AREA_HEADINGS, area_cells, coupling_headings
from kemsoc.bench.report.results import Results, maybe, some
from kemsoc.bench.report.table import NONE, Row, Table
from kemsoc.boards.flows.ecp5_routers import DEFAULT_ROUTER
from kemsoc.soc.design import OFFLOADS

_ESTIMATED = "Yosys's estimates for UltraScale+, not placed or routed"


def _engine_areas(results: Results, title: str, schemes: Iterable[str]) -> Table:
    hosts = {name: area for name in RIVALS if (area := maybe(results.host_area, name))}

    def row(scheme: str, level: str) -> Row:
        engine = results.engine_area(scheme, level)
        totals = (round(engine["luts"] + host["luts"]) for host in hosts.values())
        return (scheme, level, *area_cells(engine), *totals)

    return Table(
        title,
        f"{_ESTIMATED}. The engine has 32 lanes and only the units of that scheme and level.",
        (
            *("Scheme", "Level", *(f"Engine: {name}" for name in AREA_HEADINGS)),
            *(f"SoC LUTs: {name}" for name in coupling_headings(list(hosts))),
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
        f"{_ESTIMATED}: the CPU, bus, UART, timer, medium's RAM and the coupling with its mover.",
        ("Coupling", *AREA_HEADINGS),
        1,
        some(lambda name: (name, *area_cells(results.host_area(name))), zip(("sw", *RIVALS))),
    )


def routes(results: Results) -> Table:
    def row(record: Record) -> Row:
        schemes = record["schemes"]
        build = f"{record['coupling']}/{record['offload']}, {record['config']}"
        counts = ("lanes", "seed", "luts", "flip_flops", "multipliers", "block_rams")
        return (
            *(", ".join(schemes), record["part"], build),
            record.get("nextpnr_router", DEFAULT_ROUTER),
            *(record.get(name, NONE) for name in counts),
            f"{record['routed_mhz']:.1f}",
        )

    return Table(
        "Routed on an ECP5",
        "Measured by nextpnr, for the whole SoC. LUT4 counts include carry chains and distributed "
        "RAM.",
        (
            *("Schemes", "Part", "Build", "Router", "Lanes", "Seed"),
            *("LUT4", "Flip-flops", "Multipliers", "Block RAMs", "MHz"),
        ),
        4,
        some(row, zip(results.stored["routes"])),
    )
