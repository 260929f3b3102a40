"""Digilent Arty A7-100. The UART is its FTDI bridge."""

from litex.gen import LiteXModule
from litex.soc.cores.clock import S7PLL
from litex_boards.platforms import digilent_arty
from migen import ClockDomain

from kemsoc.boards.board import Board
from kemsoc.cores.base import Value


class Clocking(LiteXModule):
    def __init__(self, platform: Value, clock_hz: int) -> None:
        self.cd_sys = ClockDomain()
        self.pll = pll = S7PLL(speedgrade=-1)
        pll.register_clkin(platform.request("clk100"), 100e6)
        pll.create_clkout(self.cd_sys, clock_hz)
        self.comb += pll.reset.eq(~platform.request("cpu_reset"))


BOARD = Board(
    name="digilent_arty",
    description="Arty A7-100",
    toolchain="vivado",
    clock_hz=100_000_000,
    platform=lambda: digilent_arty.Platform(variant="a7-100"),
    clocking=Clocking,
    loader_name="arty_a7_100t",
)
