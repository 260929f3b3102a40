"""Load or flash a bitstream, through LiteX's driver for openFPGALoader."""

from pathlib import Path

from litex.build.openfpgaloader import OpenFPGALoader

from kemsoc.boards.board import Board, ZynqBoard
from kemsoc.support import tools
from kemsoc.support.errors import RunError, UsageError

PROGRAM = "openFPGALoader"


class _Loader(OpenFPGALoader):
    def call(self, command: list[str], check: bool = True) -> None:
        """LiteX's own method would hide the programmer's reason behind a list of guesses."""
        tools.run(command, what="programming the board")


def check(board: Board | ZynqBoard, flash: bool) -> Board:
    """Raise if the board cannot be programmed in this way. Call this before a long build, too."""
    if isinstance(board, ZynqBoard):
        raise UsageError(
            "--load and --flash do not start a Zynq's processor: run `xsdb load.tcl` in gateware/"
        )
    if flash and not board.has_flash:
        raise UsageError(f"the logic of {board.name} has no flash of its own: use --load")
    find()
    return board


def find() -> str:
    try:
        return tools.require(PROGRAM)
    except RunError:
        raise RunError(
            f"the programmer {PROGRAM} was not found: install the Debian package openfpgaloader"
        ) from None


def program(board: Board, bitstream: Path, flash: bool) -> None:
    loader, path = _Loader(board.loader_name), str(bitstream.absolute())
    if flash:
        loader.flash(0, path, unprotect_flash=board.flash_is_protected)
    else:
        loader.load_bitstream(path)
