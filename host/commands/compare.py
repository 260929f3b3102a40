"""`kemsoc compare`: one table for each scheme, and a legend of the names in those tables."""

import argparse
import textwrap
from collections.abc import Sequence

from kemsoc.bench.measuring import comparison, winner
from kemsoc.bench.measuring.measure import Record
from kemsoc.firmware.catalogue import find_schemes
from kemsoc.host import options as shared
from kemsoc.host import profiling
from kemsoc.host.terminal import output, progress, zynq_tables
from kemsoc.soc.design import (
    ALL_COUPLINGS,
    COUPLINGS,
    DRIVERS,
    NO_OFFLOAD,
    OFFLOADS,
    TUNED,
    ZYNQ_COUPLINGS,
    Design,
)

_TEXT_WIDTH = 80


def register(commands: shared.Commands) -> None:
    summary = "software against MMIO, DMA and custom instructions, at each offload level"
    parser = shared.add_command(commands, "compare", summary, _compare)
    default = " ".join(comparison.DEFAULT_SCHEMES)
    parser.add_argument("schemes", nargs="*", metavar="SCHEME", help=f"default: {default}")
    for name, known, usual in (
        ("coupling", ALL_COUPLINGS, "all but the Zynq's"),
        ("offload", OFFLOADS, "all"),
        ("driver", DRIVERS, TUNED),
    ):
        text = f"only these of {', '.join(known)}, repeated or with commas (default: {usual})"
        parser.add_argument(f"--{name}", action="append", help=text)
    shared.add_size(parser)
    shared.add_baseline(parser)
    profiling.add_ram_latency(parser)
    shared.add_measuring(parser)


def _compare(options: argparse.Namespace) -> None:
    schemes = find_schemes(options.schemes or comparison.DEFAULT_SCHEMES)
    designs = _designs(options)
    times = shared.chosen_times(options)
    shared.note_idle(options, designs, schemes)
    records = comparison.compare(
        schemes, designs, options.runs, progress.observer(), times, options.ram_latency
    )
    if output.print_for_programs(options, records):
        return
    modelled = [record for record in records if record["coupling"] in ZYNQ_COUPLINGS]
    measured = [record for record in records if record["coupling"] in COUPLINGS]
    for scheme in schemes:
        for group, show in ((measured, _print_scheme), (modelled, zynq_tables.print_comparison)):
            if group:
                show([record for record in group if record["scheme"] == scheme.name])
    output.print_attempts(records)
    output.print_spread(records)
    output.print_latency(records)
    levels = {record["offload"] for record in records}
    _print_meanings(
        "The level says what the engine does in place of the CPU:",
        {level: text for level, text in OFFLOADS.items() if level in levels},
    )
    baseline = f"software with {options.baseline} products"
    if measured:
        tuned = "our software on the same CPU, or over another project's where that is faster"
        if options.ram_latency:
            tuned = "our software on the same CPU and RAM"
        _print_legend(
            measured, tuned if options.baseline == TUNED else f"{baseline} on the same CPU"
        )
    if modelled:
        print(zynq_tables.legend(modelled))
        print(f"Its speed-ups are over our {baseline} on the A53.")


def _designs(options: argparse.Namespace) -> list[Design]:
    couplings = shared.names(options.coupling) or list(COUPLINGS)
    offloads = shared.names(options.offload) or list(OFFLOADS)
    drivers = shared.names(options.driver) or [TUNED]
    return comparison.designs(
        couplings,
        offloads,
        drivers,
        options.config,
        options.lanes,
        options.baseline,
        options.butterflies,
    )


def _couplings_in(records: Sequence[Record]) -> list[str]:
    """The couplings that ran with an engine, in the order of the columns."""
    ran = {record["coupling"] for record in records if record["offload"] != NO_OFFLOAD}
    return [coupling for coupling in COUPLINGS if coupling in ran]


def _print_meanings(heading: str, meanings: dict[str, str]) -> None:
    if meanings:
        width = max(map(len, meanings))
        print(heading, *(f"  {name:<{width}}  {text}" for name, text in meanings.items()), sep="\n")


def _print_legend(records: Sequence[Record], baseline: str) -> None:
    couplings = _couplings_in(records)
    _print_meanings(
        "The coupling says how the CPU reaches the engine:",
        {coupling.upper(): COUPLINGS[coupling] for coupling in couplings},
    )
    sentences = [
        "Cycles are measured on the RTL in Verilator, from call to return with cold caches, and "
        "every answer is checked."
    ]
    if couplings:
        sentences.append(f"A speed-up is over {baseline}.")
    if len(couplings) > 1:
        sentences.append(winner.EXPLANATION)
    print(textwrap.fill(" ".join(sentences), _TEXT_WIDTH))


def _print_scheme(records: Sequence[Record]) -> None:
    found = {(r["operation"], r["offload"], r["coupling"]): r for r in records}
    couplings = _couplings_in(records)
    levels = [level for level in OFFLOADS if any(key[1] == level for key in found)]
    has_winner = len(couplings) > 1

    def row(operation: str, level: str) -> list[str]:
        cells = []
        for record in (found[operation, level, coupling] for coupling in couplings):
            cells += [f"{record['cycles']:,}", output.ratio(record["speedup"])]
        if has_winner:
            cycles = {name: found[operation, level, name]["cycles"] for name in couplings}
            cells.append(winner.winner(cycles))
        return [level, *cells]

    sections, operations = [], dict.fromkeys(record["operation"] for record in records)
    for operation in operations:
        software = f"{found[operation, NO_OFFLOAD, 'sw']['cycles']:,}"
        first, *others = [row(operation, level) for level in levels] or [[]]
        sections.append([[operation, software, *first], *(["", "", *cells] for cells in others)])
    baseline = records[0]["baseline"]
    headings = ["", "software\ncycles" if baseline == TUNED else f"{baseline}\nsoftware"]
    headings += ["level"] * bool(levels)
    headings += [
        text for coupling in couplings for text in (f"{coupling.upper()}\ncycles", "speed\n-up")
    ]
    headings += ["winner"] * has_winner

    last = records[-1]
    output.print_table(f"{last['scheme']} ({output.engine_size(last)})", headings, sections, 1)
    costs = {name: found[name, NO_OFFLOAD, "sw"]["random_cycles"] for name in operations}
    if coins := ", ".join(f"{name} {cycles:,}" for name, cycles in costs.items() if cycles):
        print(f"Not counted: making the random bytes in software ({coins} cycles).")
    print()
