"""The Python side of harness/timeline.hpp: which signals it records, and their changes."""

import struct
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from kemsoc.cores.datapath import declarations_for
from kemsoc.cores.declaration import Declaration
from kemsoc.firmware.toolchain.image import Image
from kemsoc.sim import streams
from kemsoc.sim.analysis.profile import activity_at
from kemsoc.sim.timeline.wave import Wave
from kemsoc.soc.cfu import engine_spec
from kemsoc.soc.design import Design
from kemsoc.soc.memory_map import RAM_BASE

# The changes of all recordings in one file. A recording ends when it has used up its share.
MOST_CHANGES = 1_000_000

# The engine's flip-flops, as MODULE.NAME in its Verilog. The names of the first two are Migen's
# for the write addresses of those queues, which step once for each entry.
COMMAND_QUEUED = "commands.erasingfifo0"
ORDER_QUEUED = "orders.erasingfifo0"
MOVER_HAS_WORDS = "mover.bus_left"
WIPING = "wiper.busy"
LIVE_SLOTS = "dispatcher.live"
WAITING_SLOTS = "dispatcher.waiting"
SLOT_UNITS = "dispatcher.slot{}_units"
SLOT_AWAITS = "dispatcher.slot{}_awaits"

# The harness works these out itself. `stalled_on` is 0, or one more than a function id. The last
# three are those of the instruction that was answered last, other than a wait, `put` or `get`.
_DERIVED = ("code", "stalled_on", "moving", "function_id", "rs1", "rs2")
_CHANGE = struct.Struct("<QII")
_END = 0xFFFFFFFF


class Request(NamedTuple):
    """Record each measured call, or else the whole run. `changes` limits each recording."""

    of_calls: bool
    changes: int = MOST_CHANGES


class Code(NamedTuple):
    function: str
    activity: str


@dataclass(frozen=True)
class Recording:
    """The signals of one call or run. `is_cut` says that it went on after these `cycles`.

    waves         by name; a unit's is 0 if idle, 1 if working, or 2 + i if handshake i stalls it
    code          what each value of the wave `code` stands for
    handshakes    the signals that can stall each unit whose work is counted
    units         all of the engine's, in the order of the dispatcher's bits
    window        the number of the dispatcher's slots
    """

    cycles: int
    is_cut: bool
    waves: Mapping[str, Wave]
    code: Sequence[Code]
    handshakes: Mapping[str, Sequence[str]]
    units: Sequence[Declaration]
    window: int


class Recorder:
    """Prepares one run of the harness, and reads its result. `probes` are those of each unit."""

    def __init__(
        self, request: Request, design: Design, image: Image, probes: Mapping[str, list[str]]
    ) -> None:
        self._request = request
        self._handshakes = {unit: signals[1::2] for unit, signals in probes.items()}
        self._units: list[Declaration] = []
        self._signals: list[str] = []
        self._window = 0
        if design.has_engine:
            spec = engine_spec(design)
            self._units = declarations_for(spec)
            self._window = spec.window
            self._signals = [
                *(COMMAND_QUEUED, WIPING, LIVE_SLOTS, WAITING_SLOTS),
                *(name.format(n) for name in (SLOT_UNITS, SLOT_AWAITS) for n in range(spec.window)),
                *(ORDER_QUEUED, MOVER_HAS_WORDS) * design.has_mover,
            ]
        words = [_code_at(image, at) for at in range(RAM_BASE, image.address("code_end"), 4)]
        labels = {code: label for label, code in enumerate(dict.fromkeys(words))}
        self._code, self._labels = list(labels), [labels[code] for code in words]

    @property
    def settings(self) -> dict[str, object]:
        signals = (
            f"{name.replace('.', ' ')} {'truth' if name == MOVER_HAS_WORDS else 'value'}"
            for name in self._signals
        )
        return {
            "timeline": "calls" if self._request.of_calls else "run",
            "timeline_changes": self._request.changes,
            "timeline_signals": " ".join(signals),
        }

    @property
    def message(self) -> bytes:
        """What the harness reads after the RAM."""
        return streams.ram_message(struct.pack(f"<{len(self._labels)}I", *self._labels))

    def recordings(self, section: bytes) -> Iterator[Recording]:
        names = [*_DERIVED, *self._handshakes, *self._signals]
        waves = [Wave() for _ in names]
        for cycle, channel, value in _CHANGE.iter_unpack(section):
            if channel != _END:
                waves[channel].cycles.append(cycle)
                waves[channel].values.append(value)
                continue
            for wave in waves:
                wave.end = cycle
            by_name = dict(zip(names, waves, strict=True))
            yield Recording(
                cycle, bool(value), by_name, self._code, self._handshakes, self._units, self._window
            )
            waves = [Wave() for _ in names]


def _code_at(image: Image, address: int) -> Code:
    function, _ = image.function_at(address) or ("(no function)", 0)
    return Code(function, activity_at(image, address))
