"""How near SI's cycles are to their floors."""

from itertools import product

from kemsoc.bench.records.plan import FLOOR_CONFIGS, FLOOR_SCHEMES
from kemsoc.bench.report.results import Missing, Results, some
from kemsoc.bench.report.table import Row, Table, figure, verdict
from kemsoc.firmware.catalogue import OPERATIONS

_AIM = 1.5


def against_cycles(results: Results) -> Table:
    def row(scheme: str, config: str, operation: str) -> Row:
        record = results.call(scheme, operation, "si", "full", config)
        if "floor_cycles" not in record:
            raise Missing
        cycles, floor = record["cycles"], record["floor_cycles"]
        return (
            *(scheme, config, operation, record["floor_by"].replace("_", " "), cycles, floor),
            *(figure(cycles / floor), verdict(cycles <= _AIM * floor)),
        )

    return Table(
        "Cycles against their floor",
        "Measured on SI with everything offloaded. The floor is the CPU's transfer time or the "
        "busiest unit's working time, whichever is longer: what would remain if all else "
        f"overlapped with it. The aim is at most {_AIM} times the floor.",
        (
            *("Scheme", "Configuration", "Operation", "Floor set by"),
            *("Cycles", "Floor", "Cycles / floor", "Within the aim"),
        ),
        4,
        some(row, product(FLOOR_SCHEMES, FLOOR_CONFIGS, OPERATIONS)),
    )
