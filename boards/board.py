"""What a board file provides."""

from collections.abc import Callable
from dataclasses import dataclass

from kemsoc.cores.base import Value


@dataclass(frozen=True)
class Board:
    """`platform` makes the LiteX platform, and `clocking` the module with the `sys` domain."""

    name: str
    description: str
    toolchain: str
    clock_hz: int
    platform: Callable[[], Value]
    clocking: Callable[[Value, int], Value]
