"""Results on standard output: tables for people, JSON and CSV for programs."""

import argparse
import json
import sys
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from kemsoc.bench.measuring.measure import Record
from kemsoc.bench.records.store import as_csv

# Wider than any table, so that no figure is ever cut short to fit a window.
_UNLIMITED_COLUMNS = 10_000
_ATTEMPT_COLUMNS = {
    "cycles": "first\nattempt",
    "attempt_cycles": "each further\nattempt",
    "expected_attempts": "expected\nattempts",
    "mean_cycles": "mean",
}


def print_for_programs(options: argparse.Namespace, records: Sequence[Record]) -> bool:
    """Print the records if --json or --csv asks for them, and return whether it did."""
    if options.json:
        print(json.dumps(records, indent=2))
    elif options.csv:
        print(as_csv(records), end="")
    return bool(options.json or options.csv)


def print_table(
    title: str,
    headings: Sequence[str],
    sections: Iterable[Iterable[Sequence[str]]],
    text_columns: int,
) -> None:
    """The first `text_columns` columns are text, and the others figures."""
    table = Table(box=box.HORIZONTALS, show_edge=False, pad_edge=False, collapse_padding=True)
    for place, heading in enumerate(headings):
        table.add_column(heading, justify="left" if place < text_columns else "right")
    for section in sections:
        for row in section:
            table.add_row(*map(Text, row))
        table.add_section()

    console = Console(width=_UNLIMITED_COLUMNS)
    with console.capture() as captured:
        console.print(Text(title, style="bold"), table, "", sep="\n")
    sys.stdout.write("".join(line.rstrip() + "\n" for line in captured.get().splitlines()))


def ratio(value: float) -> str:
    return f"{value:.{2 if value < 10 else 1}f}x"


def engine_size(record: Record) -> str:
    """For a table's title, as in "medium, 32 lanes"."""
    counts = (f"{record[name]} {name}" for name in ("lanes", "butterflies") if record[name])
    return ", ".join([record["config"], *counts])


def print_latency(records: Sequence[Record]) -> None:
    """The tables do not show a RAM latency, so a line says if there was one."""
    if latency := max(record["ram_latency"] or 0 for record in records):
        print(f"The VexRiscv's RAM answered each access or burst {latency:,} cycles late.")


def print_spread(records: Sequence[Record]) -> None:
    """The table for --runs, if there was more than one."""
    if records[0]["runs"] > 1:
        rows = [
            [
                *(record[name] for name in ("scheme", "operation", "coupling")),
                _level(record),
                *(f"{record[f'{name}_cycles']:,}" for name in ("min", "median", "max")),
            ]
            for record in records
        ]
        headings = ("scheme", "operation", "coupling", "level", "minimum", "median", "maximum")
        print_table(f"Cycles over {records[0]['runs']} inputs", headings, [rows], 4)


def print_attempts(records: Sequence[Record]) -> None:
    """The table for operations that try until an attempt passes, if there are any."""
    rows = [
        [
            *(record[name] for name in ("scheme", "operation", "implementation", "coupling")),
            _level(record),
            *(f"{record[name]:,}" for name in _ATTEMPT_COLUMNS),
        ]
        for record in records
        if "attempt_cycles" in record
    ]
    if rows:
        headings = ("scheme", "operation", "code", "coupling", "level", *_ATTEMPT_COLUMNS.values())
        print_table("Cycles by attempts; the tables above have the first", headings, [rows], 5)


def _level(record: Record) -> str:
    return f"{record['offload']}/vendor" if record.get("driver") == "vendor" else record["offload"]
