"""What the rest of the project needs to know about a coupling."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from kemsoc.cores.base import Value


class Cpu(Enum):
    """The VexRiscv's cycles are measured in simulation. The time of the Zynq's A53 is modelled."""

    VEXRISCV = "vexriscv"
    A53 = "a53"


class Region(NamedTuple):
    """A range of addresses on the VexRiscv's bus. `size` is in bytes."""

    name: str
    origin: int
    size: int


@dataclass(frozen=True)
class Link:
    """The C code of a coupling. Paths are relative to firmware/links/.

    header     implements link.h
    sources    are compiled into every program; {driver} stands for the chosen driver
    drivers    the names that --driver takes, each with a description
    """

    header: str
    sources: tuple[str, ...]
    drivers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Coupling:
    """One way to reach the engine.

    name, summary               what --coupling takes, and what `kemsoc list` prints
    link                        is None if there is no engine
    attach                      takes a `KemSoC`, and connects its `engine` to the rest of it
    regions                     what `attach` maps; the simulator reports accesses elsewhere
    uses_custom_instructions    is true if the engine answers the CPU's custom-0 opcode
    has_mover                   is true if the engine has a bus master to carry its payload

    `attach` calls its argument `self`, as a method would. Migen names signals after the object of
    that name, and otherwise after the function.
    """

    name: str
    summary: str
    cpu: Cpu
    link: Link | None = None
    attach: Callable[[Value], None] | None = None
    regions: tuple[Region, ...] = ()
    uses_custom_instructions: bool = False
    has_mover: bool = False
