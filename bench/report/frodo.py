"""FrodoKEM at each level. The other tables leave `mul` out, as it is not run on every coupling."""

from kemsoc.bench.papers import quoted
from kemsoc.bench.report.results import Results, maybe, some
from kemsoc.bench.report.table import NONE, Row, Table, figure
from kemsoc.firmware.catalogue import OPERATIONS
from kemsoc.firmware.schemes.frodo.family import SCHEMES
from kemsoc.soc.design import OFFLOADS


def levels(results: Results) -> Table:
    def row(scheme: str, operation: str) -> Row:
        def on_si(level: str) -> int:
            return int(results.call(scheme, operation, "si", level)["cycles"])

        cycles = [maybe(on_si, level) or NONE for level in OFFLOADS]
        gains = [
            figure(1000 * rival.thousands[OPERATIONS.index(operation)] / on_si("full"))
            for rival in quoted.RIVALS
            if (rival.scheme, rival.name) == (scheme, "pqm4")
        ]
        speedup = figure(results.baseline(scheme, operation) / on_si("full"))
        software = results.software(scheme, operation)["cycles"]
        return (scheme, operation, software, *cycles, speedup, *(gains or [NONE]))

    return Table(
        "FrodoKEM on SI",
        "Measured cycles with 32 lanes. The last column sets pqm4's quoted cycles on a Cortex-M4 "
        "against ours at full.",
        ("Scheme", "Operation", "Software", *OFFLOADS, "Speed-up", "Cortex-M4 / full"),
        2,
        some(row, ((scheme.name, operation) for scheme in SCHEMES for operation in OPERATIONS)),
    )
