"""Run one firmware image on the Verilated SoC."""

import contextlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from kemsoc.firmware.toolchain.image import Image
from kemsoc.sim import streams
from kemsoc.sim.analysis import endings
from kemsoc.sim.analysis.history import History
from kemsoc.sim.analysis.profile import Profile
from kemsoc.sim.analysis.side_channel import STRETCH_CYCLES, Cycle, Observation
from kemsoc.sim.engine.library import ProbeNames, read_probes
from kemsoc.sim.simulators import RAM_BYTES, Variant, simulator
from kemsoc.sim.timeline.recording import Recorder, Recording, Request
from kemsoc.soc import couplings, memory_map
from kemsoc.soc.design import Design
from kemsoc.soc.memory_map import RAM_BASE
from kemsoc.support import cache
from kemsoc.support.errors import RunError

DEFAULT_CYCLE_LIMIT = 20_000_000
COMMAND_LOG_LIMIT = 500_000
# The harnesses keep only this many bytes of the console.
_CONSOLE_LIMIT = 1 << 20
_WATCHED_LABELS = (
    *("halt", "trap_entry", "trapped", "call_starts", "call_ends"),
    *("code_end", "stack_limit", "stack_top"),
)


class Exchange(NamedTuple):
    """One instruction at the engine's port."""

    issued: int
    answered: int
    function_id: int
    rs1: int
    rs2: int
    result: int


@dataclass(frozen=True)
class Options:
    """What to load into a run, and what to record of it.

    memory              bytes that are written at the named symbols before reset
    ram_latency         extra cycles before the RAM's first word of an access or burst
    inspect             dump every flip-flop and memory at the end; never stop the engine's clock
    observed_stretch    observe the side channels, and keep the cycles of the stretch of this number
    timeline            record what the CPU, the mover and the units do
    reset_at            assert the reset pin once more, in this cycle
    """

    memory: Mapping[str, bytes] = field(default_factory=dict)
    cycle_limit: int = DEFAULT_CYCLE_LIMIT
    ram_latency: int = 0
    log_commands: bool = False
    trace_window: range | None = None
    inspect: bool = False
    observed_stretch: int | None = None
    timeline: Request | None = None
    reset_at: int | None = None

    @property
    def variant(self) -> Variant:
        return Variant.FAST if self.trace_window is None else Variant.TRACING


@dataclass(frozen=True)
class Run:
    """What a run left behind. `failure` says why it did not end with status 0."""

    image: Image
    failure: str | None
    cycles: int
    console: str
    ram: bytes
    whole: Profile
    calls: list[Profile]
    commands: list[Exchange]
    history: History
    trace: bytes
    state: dict[str, str]
    observation: Observation = field(default_factory=lambda: Observation([], []))
    recordings: list[Recording] = field(default_factory=list)
    skipped_engine_cycles: int = 0

    def read(self, symbol: str) -> bytes:
        address, size = self.image.symbols[symbol]
        return self.ram[address - RAM_BASE :][:size]

    def checked(self) -> "Run":
        if self.failure is not None:
            raise RunError("\n".join(filter(None, (self.failure, self.console.strip()))))
        return self

    def failed_call(self, call: str, status: int) -> RunError:
        """The error for a call of the library whose status its inputs do not explain."""
        parts = (f"{call} returned {status}", self.history.last_refusal())
        return RunError(": ".join(filter(None, parts)))


def initial_ram(image: Image, options: Options, ram_bytes: int) -> bytearray:
    if image.static_bytes >= ram_bytes:
        raise RunError(
            f"the firmware needs {image.static_bytes:,} bytes before its stack, "
            f"and the simulator has {ram_bytes:,}"
        )
    ram = bytearray(image.memory.ljust(ram_bytes, b"\0"))
    for symbol, data in options.memory.items():
        address, size = image.symbols[symbol]
        if len(data) > size:
            raise ValueError(f"{len(data)} bytes do not fit {symbol}")
        ram[address - RAM_BASE : address - RAM_BASE + len(data)] = data
    return ram


def simulate(design: Design, image: Image, options: Options | None = None) -> Run:
    options = options or Options()
    ram = initial_ram(image, options, RAM_BYTES)

    program = simulator(design, options.variant)
    probes = read_probes(program.parent)
    settings = harness_settings(design, image, options) | _probe_settings(probes)
    recorder = options.timeline and Recorder(options.timeline, design, image, probes.units)
    command = streams.command_line(program, settings | (recorder.settings if recorder else {}))
    labels = recorder.message if recorder else b""
    # Only a trace needs a folder: see harness/waveform.hpp.
    traces = options.variant is Variant.TRACING
    with cache.plain_workdir() if traces else contextlib.nullcontext() as folder:
        results = streams.run(command, ram, "the simulation", cwd=folder, more=labels)
    report, history = json.loads(results["report"]), History(design, results["history"])
    units = list(probes.units)
    whole, *calls = (Profile.from_json(entry, units) for entry in report["profiles"])
    return Run(
        image=image,
        failure=endings.explain(report, image, history),
        cycles=report["cycles"],
        console=console_text(results["console"]),
        ram=results["ram"],
        whole=whole,
        calls=calls,
        commands=[Exchange(*map(int, words)) for words in _rows(results["commands"])],
        history=history,
        trace=results["trace"],
        state=dict(_rows(results["state"])),
        observation=Observation(
            [int(value) for (value,) in _rows(results["hashes"])],
            [Cycle(*map(int, words)) for words in _rows(results["cycles"])],
        ),
        recordings=list(recorder.recordings(results["timeline"])) if recorder else [],
        skipped_engine_cycles=report["skipped_engine_cycles"],
    )


def console_text(output: bytes) -> str:
    text = output.decode(errors="replace").replace("\r\n", "\n")
    if len(output) >= _CONSOLE_LIMIT:
        text += "\n[the simulator keeps only 1 MiB of output]\n"
    return text


def harness_settings(design: Design, image: Image, options: Options) -> dict[str, object]:
    mapped = [RAM_BASE, RAM_BYTES, memory_map.CSR_BASE, memory_map.CSR_BYTES]
    for region in couplings.BY_NAME[design.coupling].regions:
        mapped += [region.origin, region.size]
    arguments: dict[str, object] = {
        **{name: image.address(name) for name in _WATCHED_LABELS},
        "code_start": RAM_BASE,
        "mapped": " ".join(map(str, mapped)),
        "cycle_limit": options.cycle_limit,
        "ram_latency": options.ram_latency,
        "idle_limit": endings.IDLE_LIMIT,
        "log_limit": COMMAND_LOG_LIMIT if options.log_commands else 0,
    }
    if options.inspect:
        arguments["inspect"] = 1
    if options.observed_stretch is not None:
        arguments |= {
            "observed_stretch": options.observed_stretch,
            "stretch_cycles": STRETCH_CYCLES,
        }
    if options.reset_at is not None:
        arguments["reset_at"] = options.reset_at
    if options.trace_window is not None:
        arguments["trace_first"] = options.trace_window.start
        arguments["trace_end"] = options.trace_window.stop
    return arguments


def _probe_settings(probes: ProbeNames) -> dict[str, str]:
    """As harness/probes.hpp reads them."""
    groups = {"units": probes.units.values(), "accesses": probes.accesses}
    return {name: ",".join(map(" ".join, lists)) for name, lists in groups.items()}


def _rows(section: bytes) -> list[list[str]]:
    return [line.split() for line in section.decode().splitlines()]
