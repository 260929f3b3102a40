"""The signature schemes, whose signing tries until an attempt passes."""

from kemsoc.bench.measuring.measure import Record
from kemsoc.bench.peers import peer
from kemsoc.bench.records.plan import RIVALS
from kemsoc.bench.report.results import Results, each, joined
from kemsoc.bench.report.table import NONE, Cell, Row, Table
from kemsoc.firmware.kinds.signature.kind import SIGNATURE

_OPERATIONS = SIGNATURE.reported


def by_attempts(results: Results) -> Table:
    def cells(keygen: Record, sign: Record, verify: Record) -> list[Cell]:
        further = (sign.get(name, NONE) for name in ("attempt_cycles", "mean_cycles"))
        return [keygen["cycles"], sign["cycles"], *further, verify["cycles"]]

    def offloaded(scheme: str, coupling: str, config: str) -> Row:
        calls = (results.call(scheme, name, coupling, "full", config) for name in _OPERATIONS)
        return ("", f"{coupling.upper()} at {config}", *cells(*calls))

    def outside(scheme: str) -> Row:
        calls = (results.peer(scheme, name) for name in _OPERATIONS)
        return ("", f"Outside baseline: {peer.title(scheme)}", *cells(*calls))

    def rows(scheme: str) -> list[Row]:
        software = cells(*(results.software(scheme, name) for name in _OPERATIONS))
        builds = [(scheme, name, config) for config in ("medium", "wide") for name in RIVALS]
        return [
            (scheme, "Software", *software),
            *each(outside, [(scheme,)]),
            *each(offloaded, builds),
        ]

    return Table(
        "Signatures",
        "Measured cycles with everything offloaded, for a message of 32 bytes. A further attempt "
        "is measured from a signature that takes five, and the mean follows from the expected "
        "number of attempts in FIPS 204. All other tables give a signature's first attempt. The "
        "outside baseline is portable C on the same core, at the better of -O2 and -O3.",
        (
            *("Scheme", "Build", "keygen", "sign: first attempt", "Each further attempt"),
            *("sign: mean", "verify"),
        ),
        2,
        joined(rows, zip(results.of_kind(SIGNATURE))),
    )
