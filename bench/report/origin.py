"""How the report was made, and what it lacks."""

from kemsoc.bench.report.results import Results, some
from kemsoc.bench.report.table import Table

_STAMPS = ("commit", "compiler", "flags", "simulator", "synthesiser", "router")


def snapshot(results: Results) -> str:
    """For the head of a page: the commit that the results describe, if they are committed."""
    if results.snapshot is None:
        return ""
    phrase = results.snapshot.phrase
    return f"These results are {phrase}, and later code may take other cycles and area."


def provenance(results: Results) -> Table:
    rows = []
    for kind, records in results.stored.items():
        for stamp in _STAMPS:
            values = dict.fromkeys(record[stamp] for record in records if record.get(stamp))
            if values:
                rows.append((kind, stamp, "; ".join(sorted(values))))
    return Table(
        "Commits, tools and flags",
        "Each record names the commit and the tools that made it. A run is repeated only when its "
        "firmware or Verilog changes, so a record may be older than the snapshot.",
        ("Records", "What", "Value"),
        3,
        rows,
    )


def gaps(results: Results) -> Table:
    return Table(
        "Not in this report",
        "These failed or have not been run, and every figure that needs them is left out.",
        ("Run",),
        1,
        some(lambda label: (label,), zip(results.gaps())),
    )
