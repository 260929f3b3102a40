"""Any scheme's API functions on the SoC, with no caller's code around them to leave traces."""

import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from kemsoc.firmware.fitting import equipped
from kemsoc.firmware.toolchain import build, compiler
from kemsoc.firmware.toolchain.recipe import Recipe
from kemsoc.sim import runner
from kemsoc.sim.simulators import RAM_BYTES
from kemsoc.soc.memory_map import RAM_BASE
from running.on_soc import FIRMWARE
from session.coverage_plan import shared

_BUFFER_BYTES = 1 << 17
_CYCLE_LIMIT = 2_000_000_000
_ARGUMENTS = 6
_LINE_BYTES = 32


class Call(NamedTuple):
    """An argument is a number, or a buffer's name."""

    function: str
    arguments: Sequence[int | str]


@dataclass(frozen=True)
class Script:
    """`buffers` has room for the outputs too. randombytes reads the one named coins."""

    calls: Sequence[Call]
    buffers: Mapping[str, bytes]


@dataclass(frozen=True)
class Ending:
    run: runner.Run
    statuses: list[int]
    buffers: dict[str, bytes]


def firmware(chosen, scheme, functions, *extra_sources, ram_bytes=RAM_BYTES, beside=()):
    """`extra_sources` are files of tests/programs/calls that define the hooks of calls.h.

    `beside` are the program's further schemes.
    """
    sources = [FIRMWARE / "calls" / name for name in ("calls.c", *extra_sources)]
    defines = [f"-DFUNCTIONS={','.join(functions)}", f"-DBUFFER_BYTES={_BUFFER_BYTES}"]
    header = {"calls.h": (FIRMWARE / "calls/calls.h").read_text()}
    schemes, flags = [scheme, *beside], [*compiler.STRICT, *defines]
    return build.build(Recipe(chosen, schemes, sources, ram_bytes, flags, files=header))


def perform(chosen, scheme, image, script, **options):
    """Each buffer begins a cache line. The run may have failed."""
    packed, addresses = b"", {}
    for name, data in script.buffers.items():
        addresses[name] = image.address("buffers") + len(packed)
        packed += data + bytes(-len(data) % _LINE_BYTES)

    words = []
    for function, arguments in script.calls:
        words += [addresses[item] if isinstance(item, str) else item for item in arguments]
        words += [0] * (_ARGUMENTS - len(arguments)) + [image.address(function)]
    memory = {
        "buffers": packed,
        "calls": struct.pack(f"<{len(words)}I", *words),
        "coins": struct.pack("<I", addresses.get("coins", 0)),
    }
    settings = runner.Options(**{"cycle_limit": _CYCLE_LIMIT} | options)
    settings = replace(settings, memory=memory | dict(settings.memory))
    run = runner.simulate(equipped(shared(chosen, scheme.name), scheme), image, settings)
    return Ending(
        run,
        list(struct.unpack_from(f"<{len(script.calls)}i", run.read("statuses"))),
        {
            name: run.ram[addresses[name] - RAM_BASE :][: len(data)]
            for name, data in script.buffers.items()
        },
    )
