"""A GTKWave save file that shows the CPU, the command port, the mover and each unit of a trace."""

import math
import re
from collections.abc import Iterator
from pathlib import Path

from kemsoc.sim import simulators
from kemsoc.sim.engine.library import read_probes
from kemsoc.soc.design import Design

SUFFIX = ".gtkw"
# GTKWave drops this line when it saves, which tells a user's own layout from ours.
_MARK = b"[*] Written by kemsoc, which replaces this file until GTKWave has saved it\n"

_SOC, _CPU, _ENGINE = "TOP.soc", "TOP.soc.VexRiscv", "TOP.soc.Cfu"
# The signals to show of each part, as patterns in the order of their rows.
_CPU_ROWS = ("lastStageIsFiring", "lastStagePc", "lastStageInstruction")
_BUS_ROWS = ("STB", "ACK", "WE", "ADR", "DAT_MOSI", "DAT_MISO")
_CONTROL_ROWS = {
    "port": ("request_valid", "request_(function_id|rs.)", "response_(valid|result)", "idle"),
    "dispatcher": ("issues", "live", "waiting"),
    "mover": ("busy", "sending", "bus_left", "bus_(cyc|ack)", "bus_(adr|dat_.)"),
    "wiper": ("busy",),
}
_UNIT_ROWS = (
    *("start", "busy", "finishes"),
    *(f"{port}_(valid|ready|data)" for port in ("sink", "source")),
    *(f"{port}_(valid|register|row|data)" for port in ("read", "write")),
)
_TITLES = {"port": "command port"}

_DECLARATION = re.compile(
    r"(?m)^\s*(?:(?:input|output|wire|reg|signed)\s+)+(\[\d+:0\])?\s*(\w+)\s*(?:[,;=]|$)"
)
# The flags of GTKWave's rows.
_BIT, _HEXADECIMAL = "@28", "@22"
_OPEN_GROUP, _CLOSED_GROUP = ("@800200", "@1000200"), ("@c00200", "@1401200")
_NANOSECONDS_A_CYCLE = 10


def layout(design: Design, trace: Path, cycles: range) -> bytes:
    """The save file for a trace of these cycles. It belongs in the trace's folder."""
    # A zoom of -z shows about 4 times 2^z nanoseconds in this window, so the trace fills it.
    zoom = -math.log2(len(cycles) * _NANOSECONDS_A_CYCLE / 4)
    # The format has no escapes, so some names are left out. GTKWave takes one as an argument too.
    can_be_named = trace.name.isprintable() and '"' not in trace.name
    lines = [f'[dumpfile] "{trace.name}"'] if can_be_named else []
    lines += [
        f"[timestart] {cycles.start * _NANOSECONDS_A_CYCLE}",
        "[size] 1400 900",
        f"*{zoom:.6f}" + " -1" * 27,
        "[signals_width] 300",
    ]
    for title, is_open, signals in _groups(design):
        begins, ends = _OPEN_GROUP if is_open else _CLOSED_GROUP
        lines += [begins, f"-{title}"]
        for signal in signals:
            lines += [_HEXADECIMAL if signal.endswith("]") else _BIT, signal]
        lines += [ends, f"-{title}"]
    return _MARK + "".join(f"{line}\n" for line in lines).encode()


def is_users_own(path: Path) -> bool:
    """Whether there is a file that a new layout must not replace."""
    if not path.is_file():
        return path.exists()
    try:
        with path.open("rb") as file:
            return file.read(len(_MARK)) not in (_MARK, b"")
    except OSError:
        return True


def _groups(design: Design) -> Iterator[tuple[str, bool, list[str]]]:
    """Each group's title, whether it starts open, and its signals by their names in the trace."""
    folder = simulators.sources(design)
    core = _modules(folder / "VexRiscv.v")["VexRiscv"]
    yield "CPU", True, [f"{_SOC}.clock", *_rows(_CPU, core, _CPU_ROWS)]
    buses = tuple(f"{bus}BusWishbone_{name}" for bus in "id" for name in _BUS_ROWS)
    yield "CPU buses", False, _rows(_CPU, core, buses)
    if not design.has_engine:
        return
    modules, units = _modules(folder / "Cfu.v"), read_probes(folder).units
    yield "busy units", True, _rows(_ENGINE, modules["Cfu"], tuple(f"{u}_busy" for u in units))
    for part, patterns in (_CONTROL_ROWS | dict.fromkeys(units, _UNIT_ROWS)).items():
        if module := modules.get(f"Cfu_{part}"):
            rows = _rows(f"{_ENGINE}.{part}", module, patterns)
            yield _TITLES.get(part, part), part in ("port", "mover"), rows


def _modules(path: Path) -> dict[str, dict[str, str]]:
    """The signals of each module in a Verilog file, with their ranges of bits."""
    found = re.findall(r"(?ms)^module (\w+)(.*?)^endmodule", path.read_text())
    return {
        module: {name: bits for bits, name in _DECLARATION.findall(text)} for module, text in found
    }


def _rows(scope: str, signals: dict[str, str], patterns: tuple[str, ...]) -> list[str]:
    return [
        f"{scope}.{name}{bits}"
        for pattern in patterns
        for name, bits in signals.items()
        if re.fullmatch(pattern, name)
    ]
