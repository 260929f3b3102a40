"""Options that several commands share."""

import argparse
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeAlias

from kemsoc.firmware.scheme import Scheme
from kemsoc.host import idle_options
from kemsoc.host.formats.calibration_files import read_calibration
from kemsoc.host.terminal import progress
from kemsoc.sim.zynq import timing
from kemsoc.soc.design import (
    ALL_COUPLINGS,
    BASELINES,
    BUTTERFLIES,
    CONFIGURATIONS,
    DRIVERS,
    OFFLOADS,
    TUNED,
    Design,
    design,
)
from kemsoc.support.errors import UsageError

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"

MOST_RUNS = 1000
MOST_CYCLES = 10**12
DEFAULT_BAUDRATE = 115200
_MOST_JOBS = 1024
_MOST_RAM_BYTES = 4 * 1024 * 1024


def add_command(
    commands: Commands, name: str, summary: str, handler: Callable[[argparse.Namespace], int | None]
) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, help=summary, description=summary)
    parser.set_defaults(handler=handler)
    return parser


def whole_number(lowest: int, highest: int) -> Callable[[str], int]:
    """An option's type, which also reads 1e6, 1_000_000 and 1,000,000.

    Any other comma is refused, because it may be a decimal point or divide a list.
    """

    def parse(text: str) -> int:
        in_thousands = re.fullmatch(r"\d{1,3}(,\d{3})+", text)
        try:
            value = float(text.replace(",", "") if in_thousands else text)
        except ValueError:
            value = float("nan")
        if not (lowest <= value <= highest and value.is_integer()):
            raise argparse.ArgumentTypeError(
                f"{text!r} is not a whole number from {lowest:,} to {highest:,}"
            )
        return int(value)

    return parse


baud_rate = whole_number(300, 3_000_000)
clock_hz = whole_number(10**6, 10**9)


def add_offload(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--offload", help=f"{', '.join(OFFLOADS)} (default: full)")


def add_config(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--config", default="medium", help=f"{', '.join(CONFIGURATIONS)} (default: medium)"
    )


def add_size(parser: argparse.ArgumentParser) -> None:
    add_config(parser)
    parser.add_argument(
        "--lanes", type=int, metavar="N", help="multiplier lanes, instead of the configuration's"
    )
    counts = ", ".join(map(str, BUTTERFLIES))
    text = f"the NTT unit's butterflies ({counts}), instead of the configuration's"
    parser.add_argument("--butterflies", type=int, metavar="N", help=text)


def add_ram_size(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--integrated-main-ram-size",
        type=_ram_size,
        metavar="BYTES",
        help="as in 0x20000 (default: the configuration's)",
    )


def _ram_size(text: str) -> int:
    try:
        size = int(text, 0)
    except ValueError:
        size = 0
    if size % 1024 or not 0 < size <= _MOST_RAM_BYTES:
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a multiple of 1,024 bytes up to {_MOST_RAM_BYTES:#x}"
        )
    return size


def add_baseline(parser: argparse.ArgumentParser) -> None:
    text = f"how software multiplies: {', '.join(BASELINES)} (default: {TUNED})"
    parser.add_argument("--baseline", default=TUNED, help=text)


def add_design(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--coupling", default="si", help=f"{', '.join(ALL_COUPLINGS)} (default: si)"
    )
    add_offload(parser)
    text = f"for --coupling zynq: {', '.join(DRIVERS)} (default: {TUNED})"
    parser.add_argument("--driver", default=TUNED, help=text)
    add_size(parser)
    add_baseline(parser)


def chosen_design(options: argparse.Namespace) -> Design:
    return design(
        options.coupling,
        options.offload,
        options.config,
        options.lanes,
        options.baseline,
        options.driver,
        options.butterflies,
    )


def note_idle(
    options: argparse.Namespace,
    designs: Sequence[Design],
    schemes: Sequence[Scheme],
    **circumstances: bool,
) -> None:
    """Name the options that change nothing. `circumstances` are as in `idle_options.reasons`."""
    reasons = idle_options.reasons(options.given, designs, schemes, **circumstances)
    for name, reason in reasons.items():
        progress.say(f"--{name.replace('_', '-')} changes nothing: {reason}")


def chosen_times(options: argparse.Namespace) -> timing.Model:
    return timing.ASSUMED if options.calibration is None else read_calibration(options.calibration)


def add_measuring(parser: argparse.ArgumentParser) -> argparse._MutuallyExclusiveGroup:
    """Add --runs, --calibration and the output formats, and return the group of those formats."""
    parser.add_argument(
        "--runs",
        type=whole_number(1, MOST_RUNS),
        default=1,
        metavar="N",
        help="run the first N known answers, and give the minimum, median and maximum",
    )
    add_calibration(parser)
    return add_formats(parser)


def add_calibration(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--calibration",
        type=Path,
        metavar="FILE",
        help="the Zynq's time parameters, as calibrate.elf printed them on a board",
    )


def add_formats(parser: argparse.ArgumentParser) -> argparse._MutuallyExclusiveGroup:
    formats = parser.add_mutually_exclusive_group()
    formats.add_argument("--json", action="store_true", help="print a list of records")
    formats.add_argument("--csv", action="store_true", help="print the records as CSV")
    return formats


def add_jobs(parser: argparse._ActionsContainer, what: str) -> None:
    text = f"{what} at a time (default: one for each core)"
    parser.add_argument("--jobs", type=whole_number(1, _MOST_JOBS), metavar="N", help=text)


def names(values: list[str] | None) -> list[str]:
    """The names in a repeated option, whose values may also be lists with commas."""
    return list(dict.fromkeys(name.strip() for value in values or () for name in value.split(",")))


def counts(option: str, values: list[str] | None) -> list[int]:
    """The whole numbers in a repeated option, in rising order."""
    words = names(values)
    try:
        return sorted(set(map(int, words)))
    except ValueError:
        raise UsageError(f"{option} takes whole numbers, not {' '.join(words)!r}") from None
