"""What a board file provides."""

from collections.abc import Callable
from dataclasses import dataclass

from kemsoc.cores.base import Value
from kemsoc.soc.zynq.memory_map import ENGINE_HZ

# The page of the heartbeat LED's register, which only boards have.
LED_PAGE = 3


@dataclass(frozen=True)
class Board:
    """`platform` makes the LiteX platform, and `clocking` the module with the `sys` domain.

    That module's `pll`, if it has one, is one of LiteX's, with `sys` as its first output.
    `led` names the platform's pin for the heartbeat, of either polarity, or is None.
    `loader_name` is openFPGALoader's name for the board. `flash_is_protected` is for a board that
    is sold with its flash write-protected.
    """

    name: str
    description: str
    toolchain: str
    clock_hz: int
    platform: Callable[[], Value]
    clocking: Callable[[Value, int], Value]
    loader_name: str
    has_flash: bool = True
    led: str | None = "user_led"
    flash_is_protected: bool = False


@dataclass(frozen=True)
class ZynqBoard:
    """A board for the Zynq couplings. `board_files` is Vivado's name for it.

    `clock_hz` is the engine's. `has_memory_module` is for a processor whose DDR is in a socket.
    """

    name: str
    description: str
    part: str
    board_files: str
    toolchain: str = "vivado"
    clock_hz: int = ENGINE_HZ
    has_memory_module: bool = False
