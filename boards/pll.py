"""The clock that a board's PLL really makes.

LiteX takes the first setting within 1% of the request, which turns 200 MHz into 199.22 on the
ZCU102 although 200 is possible. The UART, the firmware and the report all need the true figure.
"""

from kemsoc.boards.board import Board
from kemsoc.cores.base import Value
from kemsoc.support.errors import UsageError

# Enough for a frequency that was rounded to whole hertz.
_EXACT = 1e-6
# The widest margin comes first, so that at most one search fails. A failing search is slow.
_MARGINS = (1e-2, 1e-3, 1e-4, _EXACT)


def nearest_clock(board: Board, wanted_hz: int) -> int:
    """`wanted_hz` if the PLL can make it, and otherwise a clock within 1% that it can."""
    nearest = None
    for margin in _MARGINS:
        try:
            pll = getattr(_clocking(board, board.platform(), wanted_hz, margin), "pll", None)
            if pll is None:
                return wanted_hz
            settings = pll.compute_config()
        except (AssertionError, ValueError):
            break
        # LiteX's Lattice and Xilinx classes differ in this name.
        nearest = round(settings.get("clko0_freq") or settings["clkout0_freq"])
        if nearest == wanted_hz:
            break
    if nearest is None:
        raise UsageError(f"the PLL of {board.name} cannot make {wanted_hz / 1e6:g} MHz")
    return nearest


def exact_clocking(board: Board, platform: Value, clock_hz: int) -> Value:
    """The board's module with the `sys` domain, for a clock that `nearest_clock` has given."""
    return _clocking(board, platform, clock_hz, _EXACT)


def _clocking(board: Board, platform: Value, clock_hz: int, margin: float) -> Value:
    clocking = board.clocking(platform, clock_hz)
    if hasattr(clocking, "pll"):
        signal, frequency, phase, _, *rest = clocking.pll.clkouts[0]
        clocking.pll.clkouts[0] = (signal, frequency, phase, margin, *rest)
    return clocking
