"""`kemsoc serve`."""

import argparse

from kemsoc.boards.simulation.simulated import board_with_program, simulated_board
from kemsoc.firmware.catalogue import find_schemes
from kemsoc.host import options as shared
from kemsoc.host import user_firmware
from kemsoc.host.serial.relay import relay
from kemsoc.host.terminal import progress
from kemsoc.support.errors import RunError, UsageError


def register(commands: shared.Commands) -> None:
    summary = "boot a simulated board, and print the name of its serial port"
    parser = shared.add_command(commands, "serve", summary, _serve)
    parser.add_argument("schemes", nargs="+", metavar="SCHEME")
    shared.add_design(parser)
    shared.add_ram_size(parser)
    user_firmware.add_board_options(parser)
    parser.add_argument(
        "--pty",
        action="store_true",
        help="with --firmware, give the UART a port, in place of standard input and output",
    )


def _serve(options: argparse.Namespace) -> None:
    schemes, design = find_schemes(options.schemes), shared.chosen_design(options)
    ram_bytes = options.integrated_main_ram_size or 0
    shared.note_idle(options, [design], schemes, sizes_ram=not ram_bytes)
    if program := user_firmware.program_for_board(options, design):
        with board_with_program(design, schemes, program, progress.say, ram_bytes) as board:
            if options.pty:
                print(board.port, flush=True)
            else:
                relay(board)
            if not board.ends_well():
                raise RunError(f"the simulated board stopped: {board.wait()}")
        return
    if options.pty:
        raise UsageError("--pty goes with --firmware: our own firmware always has a port")
    with simulated_board(design, schemes, progress.say, ram_bytes) as board:
        if not board.passed_self_test:
            raise RunError("the simulated board failed its self-test, and would refuse all work")
        print(board.port, flush=True)
        progress.say(f"Give --port {board.port} to other commands; Ctrl-C ends the board.")
        raise RunError(f"the simulated board stopped: {board.wait()}")
