"""The README's table of `full` runs, which follows the code while all else is a snapshot."""

import re

from kemsoc.bench.measuring.measure import Record
from kemsoc.bench.records import plan, provenance, store
from kemsoc.bench.report import couplings, pages
from kemsoc.bench.report.findings import the_standard
from kemsoc.bench.report.results import HEADLINE_SCHEMES, Results
from kemsoc.bench.report.table import as_markdown
from kemsoc.firmware.catalogue import SCHEMES
from kemsoc.soc.design import design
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
    """It names the compiler, since another one gives slightly other counts."""
    return f"<!-- current, by ./kemsoc report --readme with {compiler} -->"


def block(fresh: list[Record], compiler: str) -> str:
    """`fresh` holds the records of RUNS. Those of software are the snapshot's."""
    software = [record for record in store.load("cycles") if record["offload"] == "none"]
    results = Results({"cycles": software + fresh, "peer": store.load("peer")})
    table = couplings.headline(results)
    note = (
        f"{table.note} The MMIO, DMA and SI columns are of the present code. Software's cycles are "
        "from the snapshot below."
    )
    parts = [as_markdown(table._replace(note=note)), pages.markdown_finding(the_standard(results))]
    return "\n".join([opening(compiler), "\n\n".join(parts), "<!-- end -->"])


def refilled(page: str, fresh: list[Record], compiler: str) -> str:
    return page.replace(block_in(page), block(fresh, compiler))
