"""Lattice's ECP5 evaluation board. The UART is port B of its FTDI bridge, once that is wired up."""

from litex.gen import LiteXModule
from litex.soc.cores.clock import ECP5PLL
from litex_boards.platforms import lattice_ecp5_evn
from migen import ClockDomain

from kemsoc.boards.board import Board
from kemsoc.cores.base import Value


class Clocking(LiteXModule):
    def __init__(self, platform: Value, clock_hz: int) -> None:
        self.cd_sys = ClockDomain()
        self.pll = pll = ECP5PLL()
        pll.register_clkin(platform.request("clk12"), 12e6)
        pll.create_clkout(self.cd_sys, clock_hz)
        self.comb += pll.reset.eq(~platform.request("rst_n"))


BOARD = Board(
    name="lattice_ecp5_evn",
    description="ECP5 evaluation board, ECP5-5G 85F",
    toolchain="trellis",
    clock_hz=50_000_000,
    platform=lattice_ecp5_evn.Platform,
    clocking=Clocking,
    loader_name="ecp5_evn",
)
