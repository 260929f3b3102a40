"""What a board file provides."""

from collections.abc import Callable
from dataclasses import dataclass

from kemsoc.cores.base import Value
from kemsoc.soc.zynq.memory_map import ENGINE_HZ


@dataclass(frozen=True)
class Board:
    """`platform` makes the LiteX platform, and `clocking` the module with the `sys` domain."""

    name: str
    description: str
    toolchain: str
    clock_hz: int
    platform: Callable[[], Value]
    clocking: Callable[[Value, int], Value]


@dataclass(frozen=True)
class ZynqBoard:
    """A board for the Zynq couplings. `board_files` is its name among Vivado's.

    `clock_hz` is the engine's.
    """

    name: str
    description: str
    part: str
    board_files: str
    toolchain: str = "vivado"
    clock_hz: int = ENGINE_HZ
