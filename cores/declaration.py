"""How a functional unit tells the datapath what it needs. Each unit's file ends with its UNIT."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

from kemsoc.cores.base import EngineSpec, FunctionalUnit, Value
from kemsoc.cores.control.command import Command
from kemsoc.cores.control.wiper import Wiper
from kemsoc.isa.choices import Unit


@dataclass(frozen=True)
class Site:
    """What a unit is built from.

    command    the command that is being started; it is valid while the unit's `start` is high
    units      the units that were built earlier, by name
    """

    spec: EngineSpec
    command: Command
    wiper: Wiper
    units: Mapping[str, Value]


@dataclass(frozen=True)
class Declaration:
    """One functional unit.

    name               what the instruction table calls it in `runs_on`
    build              makes the unit, and wires it to any earlier unit that it works with
    built_for          the build has the unit if it has any of these, or if there are none
    takes              whether a command is for this unit, where two share an instruction
    rivals             the units that must never run together with it
    urgent             the register port that cannot stall, and so is always granted
    streams            its register ports use the streams' bus, and not that of the arithmetic
    has_deep_memory    it writes a memory with up to four words a row, which a wipe must sweep
    only_relays        it only passes payload on, so a profile leaves it out

    The datapath finds the unit's ports by their names. `read`, `second_read` and `write` go to the
    register file. `sink` and `source` carry the bytes of an instruction's stream.
    """

    name: str
    build: Callable[[Site], FunctionalUnit]
    built_for: tuple[Unit, ...] = ()
    takes: Callable[[Command], Value] = lambda command: 1
    rivals: tuple[str, ...] = ()
    urgent: Literal["read", "write"] | None = None
    streams: bool = False
    has_deep_memory: bool = False
    only_relays: bool = False
