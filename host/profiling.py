"""--timeline and --ram-latency, for the commands and for the API."""

import argparse
from collections.abc import Callable, Mapping
from pathlib import Path

from kemsoc.firmware.toolchain.program import SUFFIXES
from kemsoc.host.options import whole_number
from kemsoc.sim.slow_ram import MOST_LATENCY
from kemsoc.sim.timeline import chrome_trace
from kemsoc.sim.timeline.recording import MOST_CHANGES, Recording
from kemsoc.soc.design import Design
from kemsoc.support import files
from kemsoc.support.errors import UsageError


def add_ram_latency(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--ram-latency",
        type=whole_number(0, MOST_LATENCY),
        default=0,
        metavar="N",
        help="extra cycles before the simulated RAM's first word of an access (default: 0)",
    )


def add_timeline(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--timeline",
        type=files.output_path,
        metavar="FILE.json",
        help="write what the CPU, the mover and each unit did, as a trace for Perfetto",
    )


def check_timeline(path: Path, design: Design) -> None:
    """Refuse a timeline that cannot be written, before a long run and not after it."""
    if design.is_zynq:
        raise UsageError(f"a timeline shows measured cycles, and {design.coupling} has none")
    if path.suffix in SUFFIXES:
        raise UsageError(f"a timeline is JSON, and {path} is the name of a source file")
    files.check_writable(path)


def write_timeline(
    path: Path, recordings: Mapping[str, Recording], warn: Callable[[str], None]
) -> None:
    files.write_whole(path, chrome_trace.as_json(recordings))
    for title, recording in recordings.items():
        if recording.is_cut:
            warn(
                f"The timeline of {title} stops at cycle {recording.cycles:,}, because a file "
                f"holds at most {MOST_CHANGES:,} changes of state."
            )
