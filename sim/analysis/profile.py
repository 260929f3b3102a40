"""Where the cycles of a run, or of one measured call, went."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from kemsoc.firmware.toolchain.image import Image

ACTIVITIES = ("transfer", "setup", "waiting", "software")

_TRANSFER_FUNCTIONS = {
    "copy_to_engine",
    "copy_from_engine",
    "copy_from_engine_twice",
    "put_rest",
    "get_rest",
}
_DMA_SETUP_FUNCTIONS = {
    "link_send",
    "link_receive",
    "dma_send",
    "dma_receive",
    "mover_await_receives",
}
# The code that issues a command is always inlined, so only its source file identifies it. The
# links' other code is identified in the same way.
_SETUP_FILES = re.compile(
    r"(/engine|links/custom_instructions|links/bus_registers)\.h$"
    r"|(ops/engine/\w+|ops/\w+/(in_engine|engine_\w+))\.h$"
    r"|links/(mover|deferred|waits)\.[ch]$"
    r"|links/zynq/(?!link\.h)"
)


class Cost(NamedTuple):
    """One instruction's totals. `stalled` counts cycles in which the engine held back an answer."""

    address: int
    cycles: int
    stalled: int
    retired: int


class FunctionCost(NamedTuple):
    name: str
    cycles: int
    stalled: int
    retired: int


class Block(NamedTuple):
    """A time for which the engine blocked the CPU, and the instruction that retired next."""

    cycles: int = 0
    address: int = 0


@dataclass(frozen=True)
class Profile:
    """`fingerprint` hashes the address, duration and data address of every instruction.

    `work` is each engine unit's busy cycles in a measured call, without its waits for payload.
    `awaiting_mover` counts the stalled cycles in which the mover was carrying payload.
    `longest_block` is the longest that an interrupt would have had to wait for the engine.
    """

    costs: list[Cost]
    stack_bytes: int
    fingerprint: int
    work: Mapping[str, int] = field(default_factory=dict, kw_only=True)
    awaiting_mover: int = field(default=0, kw_only=True)
    longest_block: Block = field(default=Block(), kw_only=True)

    @classmethod
    def from_json(cls, entry: Mapping[str, Any], units: Sequence[str]) -> "Profile":
        costs = [Cost(*cost) for cost in entry["costs"]]
        work = dict(zip(units, entry["work"], strict=False))
        if work and entry["moving"]:
            work["mover"] = entry["moving"]
        return cls(
            costs,
            entry["stack_bytes"],
            entry["fingerprint"],
            work=work,
            awaiting_mover=entry["awaiting_mover"],
            longest_block=Block(*entry["longest_block"]),
        )

    @property
    def cycles(self) -> int:
        return sum(cost.cycles for cost in self.costs)

    def by_function(self, image: Image) -> list[FunctionCost]:
        """Each function's own cycles, without those of its callees; the largest count first."""
        totals: dict[str, list[Cost]] = {}
        for cost in self.costs:
            name, _ = image.function_at(cost.address) or ("(no function)", 0)
            totals.setdefault(name, []).append(cost)
        rows = [
            FunctionCost(name, *(sum(column) for column in list(zip(*costs, strict=True))[1:]))
            for name, costs in totals.items()
        ]
        return sorted(rows, key=lambda row: -row.cycles)

    def code_bytes(self, image: Image) -> int:
        """The size of all functions that ran."""
        functions = {image.function_at(cost.address) for cost in self.costs}
        return sum(function[1] for function in functions if function)

    def by_activity(self, image: Image) -> dict[str, int]:
        totals: Counter[str] = Counter()
        for cost in self.costs:
            activity = activity_at(image, cost.address)
            # A posted store can wait at the engine while software runs on.
            waiting = 0 if activity == "software" else cost.stalled
            totals["waiting"] += waiting
            totals[activity] += cost.cycles - waiting
        # A CPU that waits while the mover carries payload is waiting for a transfer.
        carried = min(self.awaiting_mover, totals["waiting"])
        totals["waiting"] -= carried
        totals["transfer"] += carried
        return {activity: totals[activity] for activity in ACTIVITIES}


def activity_at(image: Image, address: int) -> str:
    """What an instruction counts as while the engine does not stall it."""
    function, _ = image.function_at(address) or ("", 0)
    if function in _TRANSFER_FUNCTIONS:
        return "transfer"
    if function in _DMA_SETUP_FUNCTIONS:
        return "setup"
    source, _ = image.line_at(address) or ("", 0)
    return "setup" if _SETUP_FILES.search(source) else "software"
