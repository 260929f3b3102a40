"""The supported boards, under their litex-boards names."""

from kemsoc.boards import radiona_ulx3s, xilinx_zcu102
from kemsoc.boards.board import Board
from kemsoc.support.errors import choose

BOARDS = {module.BOARD.name: module.BOARD for module in (radiona_ulx3s, xilinx_zcu102)}


def find_board(name: str) -> Board:
    return BOARDS[choose("board", name, BOARDS)]
