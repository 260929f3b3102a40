"""The firmware that goes into a bitstream."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

from kemsoc.boards.board import LED_PAGE
from kemsoc.boards.programs import kinds
from kemsoc.boards.programs.memory import deepest_stack
from kemsoc.firmware import known_answers, native
from kemsoc.firmware.catalogue import lanes_of
from kemsoc.firmware.scheme import Scheme
from kemsoc.firmware.toolchain import build
from kemsoc.firmware.toolchain.image import Image
from kemsoc.soc import memory_map
from kemsoc.soc.design import CONFIGURATIONS, Design
from kemsoc.support.errors import UsageError
from kemsoc.support.templates import c_bytes

# The stack that the server uses above a scheme's call, plus the margin for wiping below it.
_SERVER_STACK_BYTES = 768
# With fewer cycles a bit, the UART's FIFO could overflow while the firmware checks a header.
_CYCLES_PER_BIT = 16


def self_test_firmware(design: Design, schemes: Sequence[Scheme], ram_bytes: int = 0) -> Image:
    """The self-test alone, which then stops."""
    ram_bytes = ram_bytes or CONFIGURATIONS[design.config].ram_bytes
    sources, files = _sources(schemes, "self_test"), _self_test_headers(design, schemes)
    image = build.build(build.Recipe(design, schemes, sources, ram_bytes, files=files))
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
            f"choose an --uart-baudrate of at most {clock_hz // _CYCLES_PER_BIT:,}"
        )
    ram_bytes = ram_bytes or CONFIGURATIONS[design.config].ram_bytes
    files = {
        **_self_test_headers(design, schemes),
        "board_settings.h": _settings_header(design, schemes, clock_hz, simulated),
    }
    sources = _sources(schemes, "board", "frames")
    # Size matters more than speed here, because no cycle count includes this code.
    flags = (*build.STRICT, "-Os")
    image = build.build(build.Recipe(design, schemes, sources, ram_bytes, flags, files=files))
    stack = deepest_stack(design, schemes) + _SERVER_STACK_BYTES
    _check_fit(design, image.static_bytes + stack, ram_bytes)
    return image


def _sources(schemes: Sequence[Scheme], *names: str) -> list[Path]:
    names += ("first_answers", *(("kem_board", "exchange") if kinds.kems(schemes) else ()))
    for kind, _ in kinds.others(schemes):
        names += (f"{kind.prefix}_board", *kind.apps)
    return [build.SOURCES / "apps" / f"{name}.c" for name in names]


def _check_fit(design: Design, needed: int, ram_bytes: int) -> None:
    if needed > ram_bytes:
        is_usual = ram_bytes == CONFIGURATIONS[design.config].ram_bytes
        raise UsageError(
            f"the firmware needs {needed:,} bytes of RAM with its stack, and "
            f"{design.config if is_usual else 'this build'} has {ram_bytes:,}: choose fewer "
            "schemes, a higher offload level or a larger configuration, or build with "
            f"--integrated-main-ram-size {-(-needed // 1024) * 1024:#x}"
        )


def _self_test_headers(design: Design, schemes: Sequence[Scheme]) -> dict[str, str]:
    return {
        "self_test.h": _self_test_header(design, schemes),
        "other_kinds.h": kinds.list_header(schemes),
        **kinds.answer_headers(design, schemes),
    }


def _self_test_header(design: Design, schemes: Sequence[Scheme]) -> str:
    lanes = f", {design.lanes} lanes" if lanes_of(design, schemes) else ""
    digests = ", ".join(c_bytes(_record_digest(scheme)) for scheme in kinds.kems(schemes))
    return (
        f'#define SELF_TEST_BUILD "{design.label}, {design.config}{lanes}"\n'
        f"static const uint8_t self_test_seed[] = {c_bytes(native.kat_seed(0))};\n"
        f"static const uint8_t self_test_digests[][32] = {{{digests}}};\n"
    )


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
        "schemes": [scheme.name for scheme in kinds.board_order(schemes)],
    }
    values = {
        "CLOCK_HZ": f"{clock_hz}u",
        "LED_ADDRESS": f"{memory_map.CSR_BASE + memory_map.CSR_PAGE * LED_PAGE:#x}u",
        "STACK_BYTES": deepest_stack(design, schemes),
        # The outer `dumps` turns the JSON text into a C string literal.
        "IDENTITY": json.dumps(json.dumps(identity, separators=(",", ":"))),
    }
    return "#pragma once\n" + "".join(f"#define BOARD_{k} {v}\n" for k, v in values.items())


def _record_digest(scheme: Scheme) -> bytes:
    record = known_answers.verified_answer(scheme)
    return hashlib.sha3_256(b"".join(record[f] for f in ("pk", "sk", "ct", "ss", "ss"))).digest()
