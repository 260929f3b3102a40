"""The `kemsoc` command."""

import argparse
import gc
import resource
import signal
import sys
from collections.abc import Mapping, Sequence
from importlib import import_module, metadata
from types import FrameType

from kemsoc.host.parser import Parser
from kemsoc.host.terminal import standard_streams
from kemsoc.support import disk_space
from kemsoc.support.errors import KemsocError, UsageError, choose

# These are imported inside `main`, so that a broken family is reported like any other error.
_COMMAND_MODULES = (
    "compare",
    "bench",
    "report",
    "kat",
    "digests",
    "keys",
    "signatures",
    "modexp",
    "leak",
    "run",
    "serve",
    "build",
    "export",
    "sweep",
    "asic",
    "listing",
    "doctor",
    "test",
)


class _Stopped(BaseException):
    """Raised at a signal. As it unwinds, child processes are ended and work folders removed."""


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, _stop)
    # Imports and Migen make many objects and little garbage, so frequent collection wastes time.
    gc.set_threshold(100_000)
    # A core dump would put keys in a file. The simulators inherit this.
    resource.setrlimit(resource.RLIMIT_CORE, (0, resource.getrlimit(resource.RLIMIT_CORE)[1]))
    try:
        with standard_streams.guarded():
            return _dispatch(arguments)
    except KemsocError as error:
        standard_streams.complain(str(error))
        return error.exit_status
    except _Stopped as stop:
        standard_streams.complain("interrupted")
        return 128 + int(stop.args[0])
    except OSError as error:
        standard_streams.complain(disk_space.shortage(None, "") or str(error))
        return 128 + signal.SIGPIPE if isinstance(error, BrokenPipeError) else 1


def _stop(number: int, _frame: FrameType | None) -> None:
    raise _Stopped(number)


def parsers() -> tuple[argparse.ArgumentParser, Mapping[str, argparse.ArgumentParser]]:
    """The whole program's parser, and each command's parser by its name."""
    parser = Parser(
        prog="kemsoc",
        description="Post-quantum KEMs and signatures on a RISC-V SoC: in software, and with an "
        "engine behind MMIO, DMA or custom instructions. Start with `kemsoc compare`.",
        epilog="Exit status: 0 done, 1 a wrong answer or a failed run, 2 bad usage or bad input.",
    )
    parser.add_argument("--version", action="version", version=metadata.version("kemsoc"))
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for module in _COMMAND_MODULES:
        import_module(f"kemsoc.host.commands.{module}").register(commands)
    return parser, commands.choices


def _dispatch(arguments: list[str]) -> int:
    parser, commands = parsers()
    if not arguments:
        parser.print_help(sys.stderr)
        return UsageError.exit_status
    if arguments[0].startswith("-"):
        parser.parse_args(arguments)
        raise UsageError("the command comes first, before its options")
    # Only the command's own parser can take options between the positional arguments.
    command = commands[choose("command", arguments[0], commands)]
    options = command.parse_intermixed_args(arguments[1:])
    return int(options.handler(options) or 0)
