"""The `kemsoc` command."""

import argparse
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module, metadata
from types import FrameType

from kemsoc.support.errors import KemsocError, UsageError, choose

# Imported late, so that a broken folder among the schemes gives a message like any other error.
_COMMAND_MODULES = (
    "compare",
    "bench",
    "report",
    "kat",
    "digests",
    "keys",
    "modexp",
    "leak",
    "run",
    "serve",
    "build",
    "export",
    "sweep",
    "listing",
    "doctor",
    "test",
)


class _Stopped(BaseException):
    """Unwinds like KeyboardInterrupt, so that children die and staging folders go."""


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, _stop)
    try:
        try:
            return _dispatch(arguments)
        finally:
            # In a log of both streams, results stand before the error that follows from them.
            sys.stdout.flush()
    except KemsocError as error:
        print(f"kemsoc: {error}", file=sys.stderr)
        return error.exit_status
    except _Stopped as stop:
        print("kemsoc: interrupted", file=sys.stderr)
        return 128 + int(stop.args[0])
    except OSError as error:
        # Or Python would fail again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return 128 + signal.SIGPIPE
        print(f"kemsoc: {error}", file=sys.stderr)
        return 1


def _stop(number: int, _frame: FrameType | None) -> None:
    raise _Stopped(number)


def _dispatch(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="kemsoc",
        description="Post-quantum KEMs on a RISC-V SoC: in software, and with an engine behind "
        "MMIO, DMA or custom instructions. Start with `kemsoc compare`.",
        epilog="Exit status: 0 done, 1 a wrong answer or a failed run, 2 bad usage or bad input.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=metadata.version("kemsoc"))
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for module in _COMMAND_MODULES:
        import_module(f"kemsoc.host.commands.{module}").register(commands)

    if not arguments:
        parser.print_help(sys.stderr)
        return UsageError.exit_status
    if arguments[0].startswith("-"):
        parser.parse_args(arguments)
        raise UsageError("the command comes first, before its options")
    # Parsed on its own, so that options may stand between the positional arguments.
    command = commands.choices[choose("command", arguments[0], commands.choices)]
    options = command.parse_intermixed_args(arguments[1:])
    return int(options.handler(options) or 0)
