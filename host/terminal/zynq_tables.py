"""The tables of `bench` and `compare` for the Zynq, whose times are modelled."""

from collections.abc import Sequence

from kemsoc.bench.measuring.measure import NO_DRIVER, Record
from kemsoc.host.terminal import output

_COUNTS = {
    "instructions": "instructions",
    "register_reads": "register\nreads",
    "register_writes": "register\nwrites",
    "cache_operations": "cache\nlines",
    "barriers": "barriers",
    "dma_sends": "DMA\nsends",
    "dma_sent_bytes": "bytes\nsent",
    "dma_receives": "DMA\nreceives",
    "dma_received_bytes": "bytes\nreceived",
    "pl_transfer_cycles": "PL cycles\ntransfer",
    "pl_compute_cycles": "PL cycles\ncompute",
}
_TIME_HEADINGS = ("modelled\nmicroseconds", "range")


def print_counts(records: Sequence[Record]) -> None:
    """The table of `bench`, for one build of one scheme."""
    names = list(_COUNTS) if records[0]["driver"] != NO_DRIVER else ["instructions"]
    rows = [[r["operation"], *_times(r), *(f"{r[name]:,}" for name in names)] for r in records]
    headings = ["", *_TIME_HEADINGS, *(_COUNTS[name] for name in names)]
    output.print_table("Modelled time, and the exact counts behind it", headings, [rows], 1)


def print_comparison(records: Sequence[Record]) -> None:
    """The table of `compare`, for all builds of one scheme. Software comes first."""

    def row(record: Record) -> list[str]:
        is_software = record["driver"] == NO_DRIVER
        if is_software:
            return [record["operation"], "software", "", *_times(record), ""]
        return [
            "",
            record["offload"],
            record["driver"],
            *_times(record),
            output.ratio(record["speedup"]),
        ]

    operations = dict.fromkeys(record["operation"] for record in records)
    sections = [[row(r) for r in records if r["operation"] == name] for name in operations]
    last = records[-1]
    headings = ["", "level", "driver", *_TIME_HEADINGS, "speed\n-up"]
    title = f"{last['scheme']} on the Zynq ({output.engine_size(last)})"
    output.print_table(title, headings, sections, 3)


def legend(records: Sequence[Record]) -> str:
    source = "calibrated" if records[0]["calibrated"] else "assumed"
    return (
        "The Zynq's counts are exact, from Unicorn and Verilator, and every answer is checked.\n"
        f"Its times and A53 cycles are modelled, with {source} parameters: see docs/zynq.md."
    )


def _times(record: Record) -> list[str]:
    low, high = record["min_microseconds"], record["max_microseconds"]
    return [f"{record['microseconds']:,.1f}", f"{low:,.1f} to {high:,.1f}"]
