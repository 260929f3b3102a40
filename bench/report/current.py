"""The README's table of `full` runs, which follows the code while all else is a snapshot."""

import re

from kemsoc.bench.measuring import winner
from kemsoc.bench.measuring.measure import Record
from kemsoc.bench.records import plan, provenance, store
from kemsoc.bench.report import pages
from kemsoc.bench.report.cells import coupling_headings
from kemsoc.bench.report.findings import the_standard
from kemsoc.bench.report.results import HEADLINE_SCHEMES, Results
from kemsoc.bench.report.table import Row, Table, as_markdown, figure
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.soc.design import CONFIGURATIONS, design
from kemsoc.support.errors import UsageError

README = provenance.CHECKOUT / "README.md"
RUNS = [
    plan.Run(SCHEMES[name], design(rival)) for name in HEADLINE_SCHEMES for rival in plan.RIVALS
]

_BLOCK = re.compile(r"<!-- current\b[^\n]*-->\n.*?<!-- end -->", re.DOTALL)


def block_in(page: str) -> str:
    if not (found := _BLOCK.search(page)):
        raise UsageError(f"{README} has no block from <!-- current --> to <!-- end -->")
    return found[0]


def opening(compiler: str) -> str:
    """The block's first line names the compiler, since counts differ a little between compilers."""
    return f"<!-- current, by ./kemsoc report --readme with {compiler} -->"


def block(fresh: list[Record], compiler: str) -> str:
    """`fresh` holds the records of RUNS. Those of software are the snapshot's."""
    software = [record for record in store.load("cycles") if record["offload"] == "none"]
    results = Results({"cycles": software + fresh, "peer": store.load("peer")})
    parts = [as_markdown(_table(results)), pages.markdown_finding(the_standard(results))]
    return "\n".join([opening(compiler), "\n\n".join(parts), "<!-- end -->"])


def _table(results: Results) -> Table:
    def row(scheme: str, operation: str, level: str) -> Row:
        cycles = results.rival_cycles(scheme, operation, level)
        software = results.software(scheme, operation)["cycles"]
        speedup = f"{figure(results.baseline(scheme, operation) / cycles['si'])}x"
        return (scheme, operation, software, *cycles.values(), speedup, winner.winner(cycles))

    return Table(
        "Cycles with everything offloaded",
        f"Measured in Verilator, with {CONFIGURATIONS['medium'].lanes} multiplier lanes. "
        f"{winner.EXPLANATION}",
        (
            *("Scheme", "Operation", "Software", *coupling_headings(results.couplings)),
            *("SI's speed-up over software", "Winner"),
        ),
        2,
        [row(*case) for case in results.cases(results.headline, ["full"])],
    )


def refilled(page: str, fresh: list[Record], compiler: str) -> str:
    return page.replace(block_in(page), block(fresh, compiler))
