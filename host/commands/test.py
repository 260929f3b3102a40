"""`kemsoc test`."""

import argparse

from kemsoc.host import options as shared
from kemsoc.host.testing import run_checks


def register(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "test", "lint, type checks and the tests", _test)
    parser.add_argument("--all", action="store_true", help="also the slow tests")
    parser.add_argument("-k", metavar="EXPRESSION", help="only the tests that match, as in pytest")


def _test(options: argparse.Namespace) -> int:
    return run_checks(options.all, ["-k", options.k] if options.k else [])
