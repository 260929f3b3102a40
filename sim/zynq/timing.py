"""From exact counts to modelled time. docs/zynq.md explains the model."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

# The bus cycles of a register access that does not wait. The logic keeps working during them, but
# they are not counted as its cycles.
HANDSHAKE_CYCLES = 4


@dataclass(frozen=True)
class Counts:
    """The events of one call. They depend on no parameter, and each is a field of its record.

    The `pl_` fields count the cycles that an infinitely fast CPU would wait for the logic.
    """

    software_instructions: int = 0
    driver_instructions: int = 0
    register_reads: int = 0
    register_writes: int = 0
    cache_operations: int = 0
    barriers: int = 0
    dma_sends: int = 0
    dma_receives: int = 0
    dma_sent_bytes: int = 0
    dma_received_bytes: int = 0
    pl_transfer_cycles: int = 0
    pl_compute_cycles: int = 0

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> "Counts":
        return cls(**{field.name: int(record[field.name]) for field in fields(cls)})

    @property
    def instructions(self) -> int:
        return self.software_instructions + self.driver_instructions


@dataclass(frozen=True)
class Parameters:
    """The clocks and delays of the model.

    Some of the CPU's set-up can hide behind the logic's work. With an `overlap` of 0 none of it
    does, and with 1 all that can does.
    """

    cpu_mhz: float
    bus_mhz: float
    engine_mhz: float
    cycles_per_instruction: float
    register_read_ns: float
    register_write_ns: float
    cache_operation_ns: float
    barrier_ns: float
    dma_read_latency_ns: float
    dma_write_latency_ns: float
    overlap: float = 0


NOMINAL = Parameters(1200, 200, 125, 1.0, 200, 200, 40, 40, 256, 144)
LOW = Parameters(1200, 200, 125, 0.5, 100, 100, 10, 0, 128, 72, overlap=1)
HIGH = Parameters(1200, 200, 125, 1.5, 350, 350, 150, 150, 512, 288)

_HP_PORT = "quoted: about {} cycles at 250 MHz in Marjanovic's Ultra96 plots; half to double"
SOURCES = {
    "cpu_mhz": "the ZCU102's preset, as in Farahmand et al.",
    "bus_mhz": "the design's, as in Farahmand et al.",
    "engine_mhz": "assumed clock: the design has not been through Vivado",
    "cycles_per_instruction": "assumed: the A53 issues two at best; cache misses are in it",
    "register_read_ns": "assumed",
    "register_write_ns": "assumed",
    "cache_operation_ns": "assumed: a line with its barrier takes 10 to 300 ns",
    "barrier_ns": "assumed, with the line above",
    "dma_read_latency_ns": _HP_PORT.format(64),
    "dma_write_latency_ns": _HP_PORT.format(36),
    "overlap": "bounds: none of the set-up hides behind the logic's work, or all that can",
}


@dataclass(frozen=True)
class Model:
    """`low` gives the shortest time and `high` the longest."""

    nominal: Parameters = NOMINAL
    low: Parameters = LOW
    high: Parameters = HIGH
    calibrated: bool = False


ASSUMED = Model()


def terms(counts: Counts, parameters: Parameters) -> dict[str, float]:
    """Microseconds by cause, before any overlap."""
    c, p = counts, parameters
    instruction = p.cycles_per_instruction / p.cpu_mhz
    registers = c.register_reads * p.register_read_ns + c.register_writes * p.register_write_ns
    latency = c.dma_sends * p.dma_read_latency_ns + c.dma_receives * p.dma_write_latency_ns
    return {
        "software": c.software_instructions * instruction,
        "driver": c.driver_instructions * instruction,
        "registers": registers / 1000,
        "cache": (c.cache_operations * p.cache_operation_ns + c.barriers * p.barrier_ns) / 1000,
        "latency": latency / 1000,
        "stream": c.pl_transfer_cycles / min(p.bus_mhz, p.engine_mhz),
        "compute": c.pl_compute_cycles / p.engine_mhz,
    }


def by_activity(counts: Counts, parameters: Parameters = NOMINAL) -> dict[str, float]:
    """The call's microseconds, split into the same four activities as on the VexRiscv."""
    parts = terms(counts, parameters)
    setup = parts["driver"] + parts["registers"] + parts["cache"]
    transfer = parts["latency"] + parts["stream"]
    accesses = counts.register_reads + counts.register_writes
    can_hide = max(0, setup - accesses * HANDSHAKE_CYCLES / parameters.bus_mhz)
    hidden = parameters.overlap * min(can_hide, transfer + parts["compute"])
    return {
        "transfer": transfer,
        "setup": setup - hidden,
        "waiting": parts["compute"],
        "software": parts["software"],
    }


def microseconds(counts: Counts, parameters: Parameters = NOMINAL) -> float:
    return sum(by_activity(counts, parameters).values())


def cycles_by_activity(counts: Counts, parameters: Parameters = NOMINAL) -> dict[str, int]:
    """In cycles of the A53."""
    split = by_activity(counts, parameters)
    return {activity: round(time * parameters.cpu_mhz) for activity, time in split.items()}


def break_even(
    counts: Counts, name: str, target: float, base: Parameters = NOMINAL
) -> float | None:
    """The value of one parameter at which the call takes `target` microseconds, if there is one."""

    def excess(value: float) -> float:
        return microseconds(counts, replace(base, **{name: value})) - target

    low, high = 1e-9, 1.0 if name == "overlap" else 1e9
    if excess(low) * excess(high) >= 0:
        return None
    for _ in range(100):  # time is monotonic in every parameter
        middle = (low + high) / 2
        low, high = (middle, high) if excess(middle) * excess(low) > 0 else (low, middle)
    return low


def record_fields(counts: Counts, model: Model = ASSUMED) -> dict[str, Any]:
    """The fields that only a Zynq's record has, except `driver`."""
    return {
        "microseconds": round(microseconds(counts, model.nominal), 3),
        "min_microseconds": round(microseconds(counts, model.low), 3),
        "max_microseconds": round(microseconds(counts, model.high), 3),
        "calibrated": model.calibrated,
        "instructions": counts.instructions,
        **asdict(counts),
    }
