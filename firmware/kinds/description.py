"""How a kind of scheme is described: its buffers, its operations and its serial commands.

The simulator's jobs, a board's frames, the commands on files and the export all follow from this.
"""

import importlib
import sys
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from kemsoc.firmware.kinds.jobs import Job, Refusal, Result, Workload

if TYPE_CHECKING:
    from kemsoc.firmware.scheme import Scheme

SEED_BYTES = 48
# What an operation returns when it rejects a ciphertext or the like.
REJECTED = -1


class Length(Enum):
    """How the length of a buffer's contents is known."""

    FIXED = "they fill the buffer"
    VARYING = "they may be shorter; in a frame, they take what the other fields leave"
    PADDED = "they are padded with zeros, and one more byte gives their length"


class Coins(IntEnum):
    """Where an operation's random bytes come from. This is `coin_source` in apps/operation.h."""

    GIVEN = 0  # the caller has put them in the operation's buffer of coins
    FRESH = 1  # a board's own generator
    OF_RECORD = 2  # NIST's known-answer generator, started from the buffer `seed`


@dataclass(frozen=True)
class Buffer:
    """An input or an output.

    noun      its name in messages
    size      its greatest length for a scheme; by default the scheme's `sizes[field]`
    recovers  the buffer that this output must equal, as a decapsulated secret equals `ss`
    holds     "pk" or "sk", if it holds such a key under another name, such as the other side's
    """

    noun: str
    size: Callable[["Scheme"], int] | None = None
    length: Length = Length.FIXED
    recovers: str = ""
    is_secret: bool = False
    holds: str = ""


@dataclass(frozen=True)
class Operation:
    """One measured call of a public function.

    function    its C name, without the scheme's prefix
    runner      the function in the kind's calls.c that makes the call. Without one, the arguments
                are the outputs and then the inputs, at most three in all
    summary     the help of the command of the same name, if it should have one
    options     that command's option for a buffer, where it is not --BUFFER
    draws       it takes random bytes, which lie in the buffer NAME_coins
    redraws     how many of its first requests to randombytes it repeats when it tries again
    rejects     the input that a scheme with explicit rejection may turn down
    reported    `bench` and `leak` cover it. A variant or a preparatory step sets this to False
    record_inputs, record_outputs   further buffers that it uses in a known-answer record
    """

    function: str
    outputs: tuple[str, ...]
    inputs: tuple[str, ...] = ()
    runner: str = ""
    summary: str = ""
    options: Mapping[str, str] = field(default_factory=dict)
    draws: bool = False
    redraws: int = 0
    rejects: str = ""
    reported: bool = True
    record_inputs: tuple[str, ...] = ()
    record_outputs: tuple[str, ...] = ()


class Command(NamedTuple):
    """A request of docs/serial.md, which runs these operations in order.

    Its payload is their inputs. The reply has their cycles, and then their outputs together with
    the buffers in `also`.
    """

    code: int
    operations: tuple[str, ...]
    coins: Coins
    also: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False, kw_only=True)
class Kind:
    """What a group of schemes is for, such as key encapsulation.

    module       the `__name__` of the kind.py that makes this description
    phrase       its name in messages, with an article
    place        a board lists its schemes in this order of their kinds
    sizes        the keys of each scheme's `sizes`
    own_buffers  in the order in which they travel in a frame
    commands     those that a board offers for a scheme
    refusals     the statuses with which its functions turn down bad input
    api_header   the text of a scheme's api.h, if it has one
    headers      the further public headers that an export needs, under firmware/
    has_records  its schemes have known-answer files, whose records start from a seed
    shares_code  all its schemes are one program, whose functions have no prefix and take any size
    slowness     a factor on the time that the host waits for a job
    on_board     runs a job through other jobs, if the kind's frames do not mirror its buffers
    """

    module: str
    phrase: str
    place: int
    sizes: tuple[str, ...]
    own_buffers: Mapping[str, Buffer]
    operations: Mapping[str, Operation]
    commands: Callable[["Scheme"], Sequence[Command]]
    refusals: tuple[Refusal, ...] = ()
    api_header: Callable[["Scheme"], str] | None = None
    headers: tuple[str, ...] = ()
    has_records: bool = True
    shares_code: bool = False
    slowness: int = 1
    on_board: Callable[[Job, Callable[[Job], Result]], Result] | None = None

    def __repr__(self) -> str:
        return f"<kind {self.name}>"

    @cached_property
    def folder(self) -> Path:
        return Path(str(sys.modules[self.module].__file__)).parent

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def workload(self) -> Workload:
        """workload.py is imported late, because its own imports need this description."""
        package = self.module.rpartition(".")[0]
        return importlib.import_module(f"{package}.workload").WORKLOAD

    @cached_property
    def reported(self) -> tuple[str, ...]:
        return tuple(name for name, operation in self.operations.items() if operation.reported)

    @cached_property
    def buffers(self) -> dict[str, Buffer]:
        """The kind's own buffers, between the known-answer seed and each operation's coins."""

        def coins(operation: str) -> Buffer:
            return Buffer("random bytes", lambda scheme: scheme.coin_bytes(operation))

        return {
            "seed": Buffer("seed", lambda _: SEED_BYTES),
            **self.own_buffers,
            **{f"{name}_coins": coins(name) for name, op in self.operations.items() if op.draws},
        }

    def field_of(self, buffer: str) -> str:
        """The name under which a buffer's contents appear in files and records."""
        return self.buffers[buffer].recovers or buffer

    def size(self, scheme: "Scheme", buffer: str) -> int:
        """The greatest length of a buffer's contents."""
        found = self.buffers[buffer]
        if found.size:
            return found.size(scheme)
        return scheme.sizes[found.holds or self.field_of(buffer)]

    def room(self, scheme: "Scheme", buffer: str) -> int:
        """The bytes that a buffer takes in the firmware."""
        return self.size(scheme, buffer) + (self.buffers[buffer].length is Length.PADDED)

    def packed(self, scheme: "Scheme", buffer: str, contents: bytes) -> bytes:
        """Contents as the firmware holds them."""
        if self.buffers[buffer].length is not Length.PADDED:
            return contents
        return contents.ljust(self.size(scheme, buffer), b"\0") + bytes([len(contents)])

    def unpacked(self, buffer: str, held: bytes) -> bytes:
        return held[:-1][: held[-1]] if self.buffers[buffer].length is Length.PADDED else held

    def outputs(self, operations: Iterable[str], coins: Coins) -> list[str]:
        names: list[str] = []
        for operation in map(self.operations.__getitem__, operations):
            names += operation.outputs + operation.record_outputs * (coins is Coins.OF_RECORD)
        return self.in_order(names)

    def inputs(self, operations: Collection[str], coins: Coins) -> list[str]:
        """The buffers that these operations read, and that none of them writes."""
        names = ["seed"] * (coins is Coins.OF_RECORD)
        for name in operations:
            operation = self.operations[name]
            names += operation.inputs + operation.record_inputs * (coins is Coins.OF_RECORD)
            names += [f"{name}_coins"] * (operation.draws and coins is Coins.GIVEN)
        return self.in_order(set(names) - set(self.outputs(operations, coins)))

    def reply(self, command: Command) -> list[str]:
        return self.in_order([*self.outputs(command.operations, command.coins), *command.also])

    def in_order(self, buffers: Iterable[str]) -> list[str]:
        return sorted(set(buffers), key=list(self.buffers).index)

    def parameters(self, operation: str) -> str:
        """The C parameters of an operation that needs no runner."""
        found = self.operations[operation]
        outputs = (f"uint8_t *{self.field_of(name)}" for name in found.outputs)
        return ", ".join([*outputs, *(f"const uint8_t *{name}" for name in found.inputs)])


def mask(chosen: Collection[str], among: Iterable[str]) -> int:
    """One bit for each chosen buffer or operation, as the firmware names them."""
    return sum(1 << place for place, name in enumerate(among) if name in chosen)
