"""`kemsoc serve`."""

import argparse

from kemsoc.boards.simulation.simulated import simulated_board
from kemsoc.firmware.catalogue import find_schemes
from kemsoc.host import options as shared
from kemsoc.host.terminal import progress
from kemsoc.support.errors import RunError


def register(commands: shared.Commands) -> None:
    summary = "boot a simulated board, and print the name of its serial port"
    parser = shared.add_command(commands, "serve", summary, _serve)
    parser.add_argument("schemes", nargs="+", metavar="SCHEME")
    shared.add_design(parser)


def _serve(options: argparse.Namespace) -> None:
    schemes, design = find_schemes(options.schemes), shared.chosen_design(options)
    shared.note_idle(options, [design], schemes, sizes_ram=True)
    with simulated_board(design, schemes, progress.say) as board:
        if not board.passed_self_test:
            raise RunError("the simulated board failed its self-test, and would refuse all work")
        print(board.port, flush=True)
        progress.say(f"Give --port {board.port} to other commands; Ctrl-C ends the board.")
        raise RunError(f"the simulated board stopped: {board.wait()}")
