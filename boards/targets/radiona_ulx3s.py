"""Radiona ULX3S with the ECP5-85F. The UART is the FTDI bridge on US1."""

from litex.build.generic_platform import IOStandard, Pins
from litex.gen import LiteXModule
from litex.soc.cores.clock import ECP5PLL
from litex_boards.platforms import radiona_ulx3s
from migen import ClockDomain

from kemsoc.boards.board import Board
from kemsoc.cores.base import Value

# The ESP32 restarts the board unless its GPIO0 is high. That is F1 on boards v3.1, the only pin
# that litex-boards knows, and L2 on v2 and v3.0. Each is an input of the ESP32 on the other boards
# (its enable, and GPIO22), so one bitstream serves all of them by driving both.
_OLDER_GPIO0 = ("wifi_gpio0", 1, Pins("L2"), IOStandard("LVCMOS33"))


class Clocking(LiteXModule):
    def __init__(self, platform: Value, clock_hz: int) -> None:
        self.cd_sys = ClockDomain()
        self.pll = pll = ECP5PLL()
        pll.register_clkin(platform.request("clk25"), 25e6)
        pll.create_clkout(self.cd_sys, clock_hz)
        self.comb += pll.reset.eq(platform.request("rst"))
        platform.add_extension([_OLDER_GPIO0])
        self.comb += [platform.request("wifi_gpio0", number).eq(1) for number in (0, 1)]


BOARD = Board(
    name="radiona_ulx3s",
    description="ULX3S, ECP5-85F",
    toolchain="trellis",
    clock_hz=50_000_000,
    platform=lambda: radiona_ulx3s.Platform(device="LFE5U-85F"),
    clocking=Clocking,
    loader_name="ulx3s",
)
