"""The client that runs operations on a board, whether it is real or simulated."""

import contextlib
import io
import json
import re
import secrets
import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields

from kemsoc.firmware.catalogue import all_schemes
from kemsoc.firmware.kinds.description import Coins, Length
from kemsoc.firmware.kinds.jobs import Job, Result
from kemsoc.firmware.scheme import Scheme
from kemsoc.host.serial.frames import Command, Status
from kemsoc.host.serial.serial_line import PATIENCE_SECONDS, LineError, SerialLine
from kemsoc.soc.design import CONFIGURATIONS, Design
from kemsoc.support.errors import RunError, UsageError

_SEED_BYTES = 32
_IDENTIFY_TRIES = 3
_COUNTS = struct.Struct("<2I")
# Far more than the slowest scheme needs for all three operations.
_CYCLE_LIMIT = 2_000_000_000
_FULL_OFFLOAD_CYCLE_LIMIT = 200_000_000
_SIMULATION_SLOWDOWN = 10

_REFUSALS: dict[int, str] = {
    Status.TOO_LONG: "the frame is too long for it",
    Status.UNKNOWN_COMMAND: "it does not know the command",
    Status.UNKNOWN_SCHEME: "it does not know the scheme",
    Status.WRONG_LENGTH: "the frame has the wrong length",
    Status.NOT_SEEDED: "its generator has no seed; was it reset?",
    Status.SELF_TEST_FAILED: "it failed its self-test",
    Status.FAILED: "the operation failed",
}


@dataclass(frozen=True)
class Identity:
    """A board's description of its own build."""

    coupling: str
    offload: str
    config: str
    lanes: int
    baseline: str
    clock_hz: int
    simulated: bool
    schemes: list
    butterflies: int

    @property
    def is_sound(self) -> bool:
        """Whether its text is safe to print, and its numbers are safe to compute with."""
        if any(type(getattr(self, item.name)) is not item.type for item in fields(self)):
            return False
        words = (self.coupling, self.offload, self.config, self.baseline, *self.schemes)
        return (
            all(isinstance(word, str) and re.fullmatch(r"[!-~]{1,64}", word) for word in words)
            and 0 <= self.lanes < 1 << 32
            and 0 <= self.butterflies < 1 << 32
            and 0 < self.clock_hz < 1 << 32
        )

    @property
    def design(self) -> Design:
        names = self.coupling, self.offload, self.config
        return Design(*names, self.lanes, baseline=self.baseline, butterflies=self.butterflies)


class BoardClient:
    def __init__(self, line: SerialLine) -> None:
        self._line = line
        self.identity = identity = self._identify()
        self.place = "a simulated board" if identity.simulated else f"the board on {line.name}"
        self.label, self.unit = f"{identity.design.label} ({self.place})", "cycles"
        self.jobs: int | None = 1
        limit = _FULL_OFFLOAD_CYCLE_LIMIT if identity.offload == "full" else _CYCLE_LIMIT
        slowdown = _SIMULATION_SLOWDOWN if identity.simulated else 1
        self._work_seconds = slowdown * limit / identity.clock_hz
        line.patience = max(line.patience, slowdown * PATIENCE_SECONDS)

    def require(self, schemes: Sequence[Scheme]) -> None:
        if lacking := [item.name for item in schemes if self._place_of(item) is None]:
            raise UsageError(
                f"the board on {self._line.name} lacks {', '.join(lacking)}: it was built with "
                f"{', '.join(self.identity.schemes)}"
            )

    def operate(self, scheme: Scheme, operation: str, inputs: Mapping[str, bytes]) -> Result:
        draws = scheme.kind.operations[operation].draws
        if draws:
            self.call(Command.SEED, secrets.token_bytes(_SEED_BYTES))
        return self._run(scheme, Job([operation], inputs), Coins.FRESH if draws else Coins.GIVEN)

    def test(self, scheme: Scheme, job: Job) -> Result:
        def run(job: Job) -> Result:
            return self._run(scheme, job, Coins.GIVEN if job.seed is None else Coins.OF_RECORD)

        return scheme.kind.on_board(job, run) if scheme.kind.on_board else run(job)

    def call(self, command: int, payload: bytes = b"") -> bytes:
        """Send one of the board's own commands, which name no scheme."""
        status, reply = self._line.request(command, 0, payload)
        self._check(status)
        return reply

    def _place_of(self, scheme: Scheme) -> int | None:
        """The scheme's place in the board's list, or that of any scheme that shares its code."""
        names = [scheme.name]
        if scheme.kind.shares_code:
            names = [name for name, other in all_schemes().items() if other.kind is scheme.kind]
        return next((i for i, name in enumerate(self.identity.schemes) if name in names), None)

    def _check(self, status: int) -> None:
        if status != Status.DONE:
            cause = _REFUSALS.get(status, f"status {status:#x}")
            raise RunError(f"the board on {self._line.name} refused the request: {cause}")

    def _identify(self) -> Identity:
        # The board may take the first request for the rest of an interrupted program's frame.
        for _ in range(_IDENTIFY_TRIES - 1):
            with contextlib.suppress(LineError):
                return self._read_identity(self.call(Command.IDENTIFY))
        return self._read_identity(self.call(Command.IDENTIFY))

    def _read_identity(self, reply: bytes) -> Identity:
        board = f"the board on {self._line.name}"
        try:
            stated = json.loads(reply[1:])
            # A board states its butterflies only if they are not its configuration's.
            usual = CONFIGURATIONS.get(stated["config"])
            stated = {"butterflies": usual.butterflies if usual else 0, **stated}
            identity = Identity(*(stated[item.name] for item in fields(Identity)))
        except (ValueError, KeyError, TypeError, RecursionError):
            raise RunError(f"{board} does not say what it is") from None
        if not identity.is_sound:
            raise RunError(f"{board} does not say what it is")
        if not reply[0]:
            raise RunError(
                f"{board} failed its self-test; reset it to see the lines that it prints"
            )
        return identity

    def _run(self, scheme: Scheme, job: Job, coins: Coins) -> Result:
        """Run a job by the one command that stands for its operations."""
        self.require([scheme])
        kind, operations = scheme.kind, tuple(job.operations or scheme.operations)
        commands = {(item.operations, item.coins): item for item in kind.commands(scheme)}
        command, request = commands[operations, coins], kind.inputs(operations, coins)
        given = {"seed": job.seed or b"", **job.inputs}
        payload = b"".join(kind.packed(scheme, name, given[name]) for name in request)
        place, seconds = self._place_of(scheme) or 0, kind.slowness * self._work_seconds
        status, reply = self._line.request(command.code, place, payload, seconds)

        # A known-answer record makes its own keys and ciphertexts, so it has no cause to fail.
        if coins is not Coins.OF_RECORD and status not in _REFUSALS:
            for refusal in (item for item in kind.refusals if item.reply == status):
                return Result(refusal=refusal)
        may_reject = scheme.explicit_rejection and kind.operations[operations[0]].rejects
        if status == Status.FAILED and may_reject:
            return Result(rejected=True)
        self._check(status)
        return self._read_reply(scheme, operations, kind.reply(command), reply)

    def _read_reply(
        self, scheme: Scheme, operations: Sequence[str], buffers: Sequence[str], reply: bytes
    ) -> Result:
        kind = scheme.kind
        sizes = {name: kind.room(scheme, name) for name in buffers}
        expected = _COUNTS.size * len(operations) + sum(sizes.values())
        shortfall = expected - len(reply)
        varying = [name for name in buffers if kind.buffers[name].length is Length.VARYING]
        if varying and 0 < shortfall <= sizes[varying[0]]:
            sizes[varying[0]] -= shortfall
        elif shortfall:
            raise RunError(f"{self.place} answered with {len(reply)} bytes, and not {expected}")
        stream = io.BytesIO(reply)
        counts = {name: _COUNTS.unpack(stream.read(_COUNTS.size)) for name in operations}
        return Result(
            {name: kind.unpacked(name, stream.read(size)) for name, size in sizes.items()},
            {name: cycles for name, (cycles, _) in counts.items()},
            {name: cycles for name, (_, cycles) in counts.items()},
        )
