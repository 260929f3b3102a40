"""The option `--port`, and the target that the options choose."""

import argparse
import contextlib
from collections.abc import Iterator, Sequence

from kemsoc.boards.simulation import simulated
from kemsoc.firmware.scheme import Scheme
from kemsoc.host import idle_options
from kemsoc.host import options as shared
from kemsoc.host.serial.board_client import BoardClient
from kemsoc.host.serial.serial_line import open_line
from kemsoc.host.target import Simulator, Target
from kemsoc.host.terminal import progress
from kemsoc.soc.design import Design
from kemsoc.support.errors import UsageError

_SIMULATED = "sim"
_DESIGN_OPTIONS = ("coupling", "offload", "config", "lanes", "butterflies", "baseline")
# A board that we simulate ourselves is sure to answer, but slowly if this computer is busy.
_SIMULATED_PATIENCE_SECONDS = 30


def add_port(parser: argparse.ArgumentParser) -> None:
    text = f"run on the board at this serial port; `{_SIMULATED}` boots a simulated one"
    parser.add_argument("--port", help=text)
    parser.add_argument(
        "--baudrate",
        type=shared.baud_rate,
        metavar="BAUD",
        help=f"the --uart-baudrate of the board's build (default: {shared.DEFAULT_BAUDRATE})",
    )


def uses_board(options: argparse.Namespace) -> bool:
    if options.port is None and options.baudrate:
        raise UsageError("--baudrate goes with --port")
    return options.port is not None


@contextlib.contextmanager
def open_target(
    options: argparse.Namespace, design: Design, schemes: Sequence[Scheme]
) -> Iterator[Target]:
    if uses_board(options):
        with open_board(options, design, schemes) as board:
            yield board
    else:
        shared.note_idle(options, [design], schemes)
        yield Simulator(design, schemes, progress.observer())


@contextlib.contextmanager
def open_board(
    options: argparse.Namespace, design: Design, schemes: Sequence[Scheme]
) -> Iterator[BoardClient]:
    baudrate = options.baudrate or shared.DEFAULT_BAUDRATE
    with contextlib.ExitStack() as stack:
        if options.port == _SIMULATED:
            if baudrate != simulated.BAUDRATE:
                raise UsageError(f"a simulated board runs at {simulated.BAUDRATE} baud")
            shared.note_idle(options, [design], schemes, sizes_ram=True)
            running = stack.enter_context(simulated.simulated_board(design, schemes, progress.say))
            line = open_line(running.port, baudrate, _SIMULATED_PATIENCE_SECONDS)
        else:
            line = open_line(options.port, baudrate)
        board = BoardClient(stack.enter_context(line))
        if options.port != _SIMULATED:
            _check_design(options, board, schemes)
        board.require(schemes)
        yield board


def _check_design(
    options: argparse.Namespace, board: BoardClient, schemes: Sequence[Scheme]
) -> None:
    """A bitstream's design is fixed, so an option can only confirm it."""
    design = board.identity.design
    idle = idle_options.reasons(options.given, [design], schemes, sizes_ram=True)
    for name in _DESIGN_OPTIONS:
        wanted, found = getattr(options, name), getattr(design, name)
        if name in options.given and name not in idle and wanted != found:
            raise UsageError(f"{board.place} was built with --{name} {found}, and not {wanted}")
    shared.note_idle(options, [design], schemes, sizes_ram=True)
