"""Colorlight i5 v7.0 with the ECP5-25F. The UART is the DAPLink of its extension board."""

from litex.gen import LiteXModule
from litex.soc.cores.clock import ECP5PLL
from litex_boards.platforms import colorlight_i5
from migen import ClockDomain

from kemsoc.boards.board import Board
from kemsoc.cores.base import Value


class Clocking(LiteXModule):
    def __init__(self, platform: Value, clock_hz: int) -> None:
        self.cd_sys = ClockDomain()
        self.pll = pll = ECP5PLL()
        pll.register_clkin(platform.request("clk25"), 25e6)
        pll.create_clkout(self.cd_sys, clock_hz)
        self.comb += pll.reset.eq(~platform.request("cpu_reset_n"))


BOARD = Board(
    name="colorlight_i5",
    description="Colorlight i5, ECP5-25F",
    toolchain="trellis",
    clock_hz=50_000_000,
    platform=colorlight_i5.Platform,
    clocking=Clocking,
    loader_name="colorlight-i5",
    led="user_led_n",
    flash_is_protected=True,
)
