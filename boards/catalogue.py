"""The supported boards, under their litex-boards names."""

from kemsoc.boards.board import Board, ZynqBoard
from kemsoc.boards.targets import (
    colorlight_i5,
    digilent_arty,
    lattice_ecp5_evn,
    radiona_ulx3s,
    xilinx_zcu102,
    xilinx_zcu104,
)
from kemsoc.support.errors import UsageError, choose

_MODULES = (radiona_ulx3s, lattice_ecp5_evn, colorlight_i5, xilinx_zcu102, digilent_arty)
BOARDS = {module.BOARD.name: module.BOARD for module in _MODULES}
ZYNQ_BOARDS = {module.ZYNQ.name: module.ZYNQ for module in (xilinx_zcu102, xilinx_zcu104)}


def find_board(name: str, for_zynq: bool = False) -> Board | ZynqBoard:
    choose("board", name, BOARDS | ZYNQ_BOARDS)
    if for_zynq and name not in ZYNQ_BOARDS:
        raise UsageError(f"{name} has no Zynq: choose {' or '.join(ZYNQ_BOARDS)}")
    if not for_zynq and name not in BOARDS:
        raise UsageError(f"{name} takes only the Zynq design: give --coupling zynq")
    return ZYNQ_BOARDS[name] if for_zynq else BOARDS[name]
