"""The ZCU104, for the Zynq design only."""

from kemsoc.boards.board import ZynqBoard

ZYNQ = ZynqBoard("xilinx_zcu104", "ZCU104, with its A53", "xczu7ev-ffvc1156-2-e", "zcu104")
