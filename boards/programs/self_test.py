"""kemsoc's own firmware for a board: the self-test, with or without the serial protocol."""

import json
from collections.abc import Sequence
from pathlib import Path

from kemsoc.boards.board import LED_PAGE
from kemsoc.boards.programs import tables
from kemsoc.boards.programs.memory import TooLittleRamError, deepest_stack
from kemsoc.firmware.catalogue import by_kind
from kemsoc.firmware.fitting import butterflies_of, lanes_of
from kemsoc.firmware.kinds.kem.kind import KEM
from kemsoc.firmware.scheme import Scheme
from kemsoc.firmware.toolchain import build, compiler, source_tree
from kemsoc.firmware.toolchain.image import Image
from kemsoc.firmware.toolchain.recipe import Recipe
from kemsoc.soc import memory_map
from kemsoc.soc.design import CONFIGURATIONS, Design
from kemsoc.support.errors import UsageError

# The stack that the server uses above a scheme's call, plus the margin for wiping below it.
_SERVER_STACK_BYTES = 768
# With fewer cycles a bit, the UART's FIFO could overflow while the firmware checks a header.
_CYCLES_PER_BIT = 16
_HOST_SEED_BYTES = 32


def self_test_firmware(design: Design, schemes: Sequence[Scheme], ram_bytes: int = 0) -> Image:
    """The self-test alone, which then stops."""
    ram_bytes = ram_bytes or CONFIGURATIONS[design.config].ram_bytes
    sources, files = _sources(schemes, "self_test"), _self_test_headers(design, schemes)
    image = build.build(Recipe(design, schemes, sources, ram_bytes, files=files))
    # The Zynq's linker script sets the stack aside.
    if not design.is_zynq:
        _check_fit(design, image.static_bytes + deepest_stack(design, schemes), ram_bytes)
    return image


def board_firmware(
    design: Design,
    schemes: Sequence[Scheme],
    clock_hz: int,
    baudrate: int,
    ram_bytes: int = 0,
    simulated: bool = False,
) -> Image:
    """The self-test, and then the serial protocol."""
    if clock_hz < _CYCLES_PER_BIT * baudrate:
        raise UsageError(
            f"at {clock_hz / 1e6:g} MHz the firmware cannot keep up with {baudrate:,} baud: "
            f"choose a --uart-baudrate of at most {clock_hz // _CYCLES_PER_BIT:,}"
        )
    ram_bytes = ram_bytes or CONFIGURATIONS[design.config].ram_bytes
    files = {
        **_self_test_headers(design, schemes),
        "board_settings.h": _settings_header(design, schemes, clock_hz, simulated),
    }
    sources = _sources(schemes, "board", "frames")
    # Size matters more than speed here, because no cycle count includes this code.
    flags = (*compiler.STRICT, "-Os")
    image = build.build(Recipe(design, schemes, sources, ram_bytes, flags, files=files))
    stack = deepest_stack(design, schemes) + _SERVER_STACK_BYTES
    _check_fit(design, image.static_bytes + stack, ram_bytes)
    return image


def _sources(schemes: Sequence[Scheme], *names: str) -> list[Path]:
    return source_tree.app_sources(*names, "first_answers", "served", kinds=by_kind(schemes))


def _check_fit(design: Design, needed: int, ram_bytes: int) -> None:
    if needed > ram_bytes:
        is_usual = ram_bytes == CONFIGURATIONS[design.config].ram_bytes
        enough = -(-needed // 1024) * 1024
        raise TooLittleRamError(
            f"the firmware needs {needed:,} bytes of RAM with its stack, and "
            f"{design.config if is_usual else 'this build'} has {ram_bytes:,}: choose fewer "
            "schemes, a higher offload level or a larger configuration, or build with "
            f"--integrated-main-ram-size {enough:#x}",
            enough,
        )


def _self_test_headers(design: Design, schemes: Sequence[Scheme]) -> dict[str, str]:
    lanes = f", {design.lanes} lanes" if lanes_of(design, schemes) else ""
    return tables.headers(schemes, design.has_engine, f"{design.label}, {design.config}{lanes}")


def _settings_header(
    design: Design, schemes: Sequence[Scheme], clock_hz: int, simulated: bool
) -> str:
    identity = {
        "coupling": design.coupling,
        "offload": design.offload,
        "config": design.config,
        "lanes": design.lanes if design.has_engine else 0,
        "baseline": design.baseline,
        "clock_hz": clock_hz,
        "simulated": simulated,
        "schemes": [scheme.name for scheme in tables.board_order(schemes)],
    }
    if butterflies_of(design, schemes) not in (0, CONFIGURATIONS[design.config].butterflies):
        identity["butterflies"] = design.butterflies
    kems = by_kind(schemes).get(KEM, [])
    values = {
        "CLOCK_HZ": f"{clock_hz}u",
        "LED_ADDRESS": f"{memory_map.CSR_BASE + memory_map.CSR_PAGE * LED_PAGE:#x}u",
        "STACK_BYTES": deepest_stack(design, schemes),
        "LONGEST_REQUEST": max(tables.longest_request(kems), _HOST_SEED_BYTES),
        "HAS_ONLY_KEMS": int(len(kems) == len(schemes)),
        # The outer `dumps` turns the JSON text into a C string literal.
        "IDENTITY": json.dumps(json.dumps(identity, separators=(",", ":"))),
    }
    return "#pragma once\n" + "".join(f"#define BOARD_{k} {v}\n" for k, v in values.items())
