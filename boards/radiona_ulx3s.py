"""Radiona ULX3S with the ECP5-85F. The UART is the FTDI bridge on US1."""

from litex.gen import LiteXModule
from litex.soc.cores.clock import ECP5PLL
from litex_boards.platforms import radiona_ulx3s
from migen import ClockDomain

from kemsoc.boards.board import Board
from kemsoc.cores.base import Value


class Clocking(LiteXModule):
    def __init__(self, platform: Value, clock_hz: int) -> None:
        self.cd_sys = ClockDomain()
        self.pll = pll = ECP5PLL()
        pll.register_clkin(platform.request("clk25"), 25e6)
        pll.create_clkout(self.cd_sys, clock_hz)
        self.comb += [
            pll.reset.eq(platform.request("rst")),
            platform.request("wifi_gpio0").eq(1),  # or the ESP32 restarts the board
        ]


BOARD = Board(
    name="radiona_ulx3s",
    description="ULX3S, ECP5-85F",
    toolchain="trellis",
    clock_hz=50_000_000,
    platform=lambda: radiona_ulx3s.Platform(device="LFE5U-85F"),
    clocking=Clocking,
    loader_name="ulx3s",
)
