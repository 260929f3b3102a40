"""Other designs and other software, beside ours."""

from kemsoc.bench.papers import quoted
from kemsoc.bench.report.cells import coupling_headings
from kemsoc.bench.report.results import Results, joined, maybe, some
from kemsoc.bench.report.table import NONE, Row, Table, figure
from kemsoc.firmware.catalogue import OPERATIONS, SCHEMES
from kemsoc.firmware.kinds.agreement.kind import AGREEMENT
from kemsoc.firmware.kinds.description import Kind
from kemsoc.firmware.kinds.kem.kind import KEM
from kemsoc.isa.choices import Unit
from kemsoc.soc.design import CONFIGURATIONS

_OURS = ("si", "si-mem")
_PLURALS = {KEM: "KEMs", AGREEMENT: "key agreement"}


def adams_bridge(results: Results) -> Table:
    def row(scheme: str, operation: str, theirs: int) -> Row:
        ours = [results.call(scheme, operation, name, "full", "wide")["cycles"] for name in _OURS]
        return (scheme, operation, *ours, theirs, *(figure(count / theirs) for count in ours))

    cases = (
        (scheme, operation, theirs)
        for scheme, cycles in quoted.ADAMS_BRIDGE.items()
        for operation, theirs in zip(SCHEMES[scheme].operations, cycles, strict=True)
    )
    return Table(
        "Beside Adams Bridge",
        "Our cycles are measured at wide with everything offloaded, and include moving the keys, "
        "ciphertexts and signatures. Theirs are quoted from its documentation, and are those of "
        "fixed-function hardware. Signing is one attempt. Adams Bridge has masking and shuffling "
        "against side channels, which we lack. Another version of its documentation gives "
        f"{quoted.ADAMS_BRIDGE_PROTECTED_SIGN:,} cycles for signing with them, and "
        f"{quoted.ADAMS_BRIDGE_UNPROTECTED_SIGN:,} without.",
        (
            *("Scheme", "Operation", *coupling_headings(_OURS), "Adams Bridge"),
            *coupling_headings(_OURS, " / theirs"),
        ),
        2,
        some(row, cases),
    )


def others(results: Results) -> Table:
    def our_row(scheme: str, config: str) -> Row:
        cycles = (figure(count / 1000) for count in our_cycles(results, scheme, config))
        area = maybe(results.engine_area, scheme, "full", config)
        size = f"{area['luts']:,.0f} LUTs, {area['dsps']:.0f} DSPs" if area else NONE
        kind = f"SI, {_width(scheme, config)}"
        return (scheme, f"kemsoc, {config}", kind, size, "measured", *cycles)

    def rows(scheme: str) -> list[Row]:
        return some(our_row, [(scheme, "medium"), (scheme, "wide")]) + [
            ("", r.name, r.kind, r.size or NONE, r.source, *(f"{n:,}" for n in r.thousands))
            for r in quoted.RIVALS
            if r.scheme == scheme
        ]

    schemes = dict.fromkeys(rival.scheme for rival in quoted.RIVALS)
    return Table(
        "Other designs",
        "Thousands of cycles; all but ours are quoted. Clocks, CPUs and what is counted differ: "
        "ours run from call to return, and leave out making the random bytes. Our size is "
        "Yosys's estimate of the engine alone. We have no estimate for the NTT at wide.",
        ("Scheme", "Design", "Kind", "Size", "Source", *OPERATIONS),
        5,
        joined(rows, zip(schemes)),
    )


def peer(results: Results, kind: Kind) -> Table:
    def row(scheme: str) -> Row:
        theirs = [results.peer(scheme, operation) for operation in kind.reported]
        ours = [results.software(scheme, operation)["cycles"] for operation in kind.reported]
        builds = dict.fromkeys(record["implementation"] for record in theirs)
        cycles = [record["cycles"] for record in theirs]
        ratios = " / ".join(figure(a / b) for a, b in zip(cycles, ours, strict=True))
        return (scheme, ", ".join(builds), *cycles, ratios)

    return Table(
        f"The outside baseline of {_PLURALS[kind]}",
        "Measured cycles of other projects' portable C on the same core, at the better of -O2 and "
        "-O3.",
        ("Scheme", "Build", *kind.reported, "Times our software's cycles"),
        2,
        some(row, zip(results.of_kind(kind))),
    )


def our_cycles(results: Results, scheme: str, config: str, coupling: str = "si") -> list[int]:
    return [results.call(scheme, name, coupling, "full", config)["cycles"] for name in OPERATIONS]


def _width(scheme: str, config: str) -> str:
    sizes = CONFIGURATIONS[config]
    has_ntt = Unit.NTT in SCHEMES[scheme].units
    return f"{sizes.butterflies} butterflies" if has_ntt else f"{sizes.lanes} lanes"
