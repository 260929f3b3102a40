"""`kemsoc run`."""

import argparse
import functools
import shlex
import sys
from pathlib import Path

from kemsoc.bench.measuring import batches
from kemsoc.firmware.catalogue import DEFAULT_SCHEME, find_schemes
from kemsoc.firmware.toolchain.program import SUFFIXES
from kemsoc.host import debugging, profiling, user_firmware
from kemsoc.host import options as shared
from kemsoc.host.terminal import output, progress
from kemsoc.sim import machines, runner, wave_layout
from kemsoc.sim.analysis import command_log
from kemsoc.sim.timeline.recording import Request
from kemsoc.soc.design import Design
from kemsoc.support import files
from kemsoc.support.errors import RunError, UsageError
from kemsoc.support.parallel import Task, run_tasks

_DEFAULT_TRACE = Path("trace.fst")
_DEFAULT_TRACE_CYCLES = 1_000_000


def register(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "run", "build and simulate your own firmware", _run)
    parser.add_argument("sources", nargs="*", type=Path, metavar="FILE.c", help="C or assembly")
    which = parser.add_mutually_exclusive_group()
    which.add_argument(
        "--scheme",
        default=DEFAULT_SCHEME,
        help=f"the scheme behind api.h, or for RSA schemes/modexp.h (default: {DEFAULT_SCHEME})",
    )
    which.add_argument(
        "--schemes",
        nargs="+",
        default=[],
        metavar="SCHEME",
        help="several, which schemes.h declares with prefixes; the first is behind api.h",
    )
    shared.add_design(parser)
    profiling.add_ram_latency(parser)
    parser.add_argument(
        "--all-units",
        action="store_true",
        help="simulate an engine with every unit, not only those of the scheme's family",
    )
    user_firmware.add_options(parser)
    parser.add_argument(
        "--max-cycles",
        type=shared.whole_number(1, shared.MOST_CYCLES),
        default=runner.DEFAULT_CYCLE_LIMIT,
        metavar="N",
        help=f"give up after this many (default: {runner.DEFAULT_CYCLE_LIMIT:,})",
    )
    parser.add_argument(
        "--profile", action="store_true", help="print cycles per function and the command log"
    )
    profiling.add_timeline(parser)
    parser.add_argument(
        "--trace",
        nargs="?",
        type=files.output_path,
        const=_DEFAULT_TRACE,
        metavar="FILE.fst",
        help=f"write a waveform, and a layout for GTKWave beside it (default: {_DEFAULT_TRACE})",
    )
    parser.add_argument(
        "--trace-window",
        type=_window,
        metavar="FIRST:END",
        help=f"the cycles to trace (default: 0:{_DEFAULT_TRACE_CYCLES})",
    )
    parser.add_argument("--gdb", action="store_true", help="wait for GDB, on this computer only")
    parser.add_argument(
        "--gdb-port",
        type=shared.whole_number(0, 65535),
        metavar="N",
        help=f"its TCP port; 0 takes a free one (default: {debugging.DEFAULT_PORT})",
    )


def _window(text: str) -> range:
    first_text, colon, end_text = text.partition(":")
    cycle = shared.whole_number(0, shared.MOST_CYCLES)
    first = cycle(first_text or "0")
    end = cycle(end_text) if end_text else first + _DEFAULT_TRACE_CYCLES
    if not colon or end <= first:
        raise argparse.ArgumentTypeError(f"{text!r} is not FIRST:END with FIRST below END")
    return range(first, end)


def _take_sources(options: argparse.Namespace, option: str) -> list[Path]:
    """Remove from a list of names the source files that followed it."""
    words = getattr(options, option) or []
    names = [word for word in words if not word.endswith(SUFFIXES)]
    if words and not names:
        raise UsageError(f"--{option} needs a name before the source files")
    setattr(options, option, names)
    return [Path(word) for word in words if word not in names]


def _run(options: argparse.Namespace) -> None:
    # In `run --schemes A B main.c` and in `run --trace main.c`, the file is a source.
    sources = [
        *options.sources,
        *_take_sources(options, "schemes"),
        *_take_sources(options, "hashes"),
    ]
    trace = options.trace
    if trace and trace.suffix in SUFFIXES:
        sources, trace = [trace, *sources], _DEFAULT_TRACE
    if options.trace_window and not trace:
        trace = _DEFAULT_TRACE
    design = shared.chosen_design(options)
    if options.timeline:
        profiling.check_timeline(options.timeline, design)
    if trace:
        files.check_writable(trace)
        outputs = (trace, trace.with_suffix(wave_layout.SUFFIX), options.timeline)
        files.check_distinct([path for path in outputs if path], [])
    schemes = find_schemes(shared.names(options.schemes) or [options.scheme])
    if design.is_zynq and (trace or options.profile):
        raise UsageError(
            f"--trace and --profile show measured cycles, and {design.coupling} has none: "
            "`kemsoc bench` gives its counts"
        )
    debugs = options.gdb or options.gdb_port is not None
    if debugs and design.is_zynq:
        raise UsageError(f"--gdb debugs the soft core, and not {design.coupling}")
    if debugs and (trace or options.profile or options.timeline or options.ram_latency):
        raise UsageError(
            "--gdb disturbs the cycles: use --trace, --profile, --timeline and --ram-latency "
            "without it"
        )
    for_schemes = user_firmware.simulated_design(design, schemes, options.all_units)
    shared.note_idle(options, [for_schemes], schemes, own_firmware=True)
    program = user_firmware.chosen_program(options, design, sources)
    image = user_firmware.build_image(design, schemes, program, progress.say)
    hashes = program.hashes_on_engine(design, image)
    design = user_firmware.simulated_design(design, schemes, options.all_units, hashes)
    check_units = functools.partial(user_firmware.check_units, schemes, hashes)
    if debugs:
        port = debugging.DEFAULT_PORT if options.gdb_port is None else options.gdb_port
        debugging.debug(design, image, check_units, port, options.max_cycles)
        return

    window = (options.trace_window or range(_DEFAULT_TRACE_CYCLES)) if trace else None
    settings = runner.Options(
        cycle_limit=options.max_cycles,
        ram_latency=options.ram_latency,
        log_commands=options.profile,
        trace_window=window,
        timeline=Request(of_calls=False) if options.timeline else None,
    )
    observer = progress.observer()
    batches.build_simulators([design], observer, settings.variant)
    task = Task(sources[0].name, lambda: machines.simulate(design, image, settings))
    [run] = run_tasks(f"Simulating on {design.label}", [task], observer)

    # The output, the profile and the files come before any error, since they help to explain it.
    sys.stdout.write(run.console)
    if options.profile:
        _print_profile(run)
    sys.stdout.flush()
    if options.timeline:
        title = f"{sources[0].name} on {design.label}"
        profiling.write_timeline(options.timeline, {title: run.recordings[0]}, progress.say)
        progress.say(f"{options.timeline} holds the timeline.")
    if window is not None:
        _write_trace(trace, window, design, run)
    check_units(run.history)
    if run.failure:
        moment = "instruction" if design.is_zynq else "cycle"
        raise RunError(f"{run.failure} ({moment} {run.cycles:,})")
    progress.say(f"The firmware ended after {run.cycles:,} {machines.unit(design)}.")


def _write_trace(path: Path, window: range, design: Design, run: runner.Run) -> None:
    if window.start >= run.cycles:
        problem = f"no trace: the run ended at cycle {run.cycles:,}, before the window"
        raise RunError("; ".join(filter(None, (run.failure, problem))))
    files.write_whole(path, run.trace)
    cycles = range(window.start, min(window.stop, run.cycles))
    progress.say(f"{path} holds cycles {cycles[0]:,} to {cycles[-1]:,}.")
    # A layout goes beside its waveform, which makes no sense for a device or a pipe.
    if files.is_stream(path):
        return
    beside = path.with_suffix(wave_layout.SUFFIX)
    if wave_layout.is_users_own(beside):
        progress.say(f"{beside} stays as it was saved. Delete it to get a new layout.")
    else:
        files.write_whole(beside, wave_layout.layout(design, path, cycles))
    progress.say(f"To view it: {shlex.join(['gtkwave', str(path), str(beside)])}")


def _print_profile(run: runner.Run) -> None:
    rows = [
        [
            cost.name,
            f"{cost.cycles:,}",
            f"{cost.cycles / run.whole.cycles:.1%}",
            f"{cost.stalled:,}",
            f"{cost.retired:,}",
        ]
        for cost in run.whole.by_function(run.image)
    ]
    print()
    headings = ("function", "cycles", "share", "engine\nstalls", "instructions")
    output.print_table("Cycles per function, without its callees", headings, [rows], 1)
    if run.commands:
        print(f"Engine commands\n{'cycle':>11} {'waited':>8}  instruction")
        for entry in command_log.entries(run.commands):
            print(f"{entry.cycle:>11,} {entry.waited:>8,}  {entry.text}")
        if len(run.commands) == runner.COMMAND_LOG_LIMIT:
            print(f"The log stops at {runner.COMMAND_LOG_LIMIT:,} instructions.")
