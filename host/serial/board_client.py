"""A board's commands, for a real one and a simulated one alike."""

import contextlib
import io
import json
import re
import secrets
import struct
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields

from kemsoc.firmware.scheme import Kind, Scheme
from kemsoc.firmware.schemes.modexp import family as rsa
from kemsoc.host.serial.frames import Command, Status
from kemsoc.host.serial.serial_line import PATIENCE_SECONDS, LineError, SerialLine
from kemsoc.host.target import Result
from kemsoc.sim.job import INPUTS, OUTPUTS, Job, output_sizes
from kemsoc.soc.design import Design
from kemsoc.support.errors import RunError, UsageError

_SEED_BYTES = 32
_IDENTIFY_TRIES = 3
_COUNTS = struct.Struct("<2I")
# Far more than the slowest scheme needs for all three operations.
_CYCLE_LIMIT = 2_000_000_000
_FULL_OFFLOAD_CYCLE_LIMIT = 200_000_000
_SIMULATION_SLOWDOWN = 10

_REJECTING = (Command.DECAPS, Command.DECRYPT)
_RECORDS = (Command.TEST_KNOWN_ANSWER, Command.TEST_ENCRYPTION)
_TESTS = {"keygen": Command.TEST_KEYGEN, "encaps": Command.TEST_ENCAPS, "decaps": Command.DECAPS}
_INVALID_KEYS: dict[int, str] = {Status.INVALID_PUBLIC_KEY: "pk", Status.INVALID_SECRET_KEY: "sk"}
_REFUSALS: dict[int, str] = {
    Status.TOO_LONG: "the frame is too long for it",
    Status.UNKNOWN_COMMAND: "it does not know the command",
    Status.UNKNOWN_SCHEME: "it does not know the scheme",
    Status.WRONG_LENGTH: "the frame has the wrong length",
    Status.NOT_SEEDED: "its generator has no seed; was it reset?",
    Status.SELF_TEST_FAILED: "it failed its self-test",
    Status.FAILED: "the operation failed",
    Status.UNSUPPORTED_SIZE: "the size of the modulus is not supported",
    Status.EVEN_MODULUS: "the modulus is even",
    Status.BASE_OUT_OF_RANGE: "the base is out of range",
    Status.EXPONENT_OUT_OF_RANGE: "the exponent is out of range",
}


@dataclass(frozen=True)
class Identity:
    """What a board says that it is."""

    coupling: str
    offload: str
    config: str
    lanes: int
    baseline: str
    clock_hz: int
    simulated: bool
    schemes: list

    @property
    def is_sound(self) -> bool:
        """Its words are printed, and its numbers are computed with."""
        if any(type(getattr(self, item.name)) is not item.type for item in fields(self)):
            return False
        words = (self.coupling, self.offload, self.config, self.baseline, *self.schemes)
        return (
            all(isinstance(word, str) and re.fullmatch(r"[!-~]{1,64}", word) for word in words)
            and 0 <= self.lanes < 1 << 32
            and 0 < self.clock_hz < 1 << 32
        )

    @property
    def design(self) -> Design:
        return Design(self.coupling, self.offload, self.config, self.lanes, baseline=self.baseline)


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
        if operation not in ("decaps", "decrypt"):
            self.call(Command.SEED, secrets.token_bytes(_SEED_BYTES))
        payload = b"".join(inputs[name] for name in INPUTS[operation])
        return self._run(Command[operation.upper()], scheme, [operation], payload)

    def test(self, scheme: Scheme, job: Job) -> Result:
        if job.seed is not None and scheme.kind is Kind.ENCRYPTION:
            payload = job.seed + bytes([job.message_bytes])
            return self._run(Command.TEST_ENCRYPTION, scheme, scheme.operations, payload)
        if job.seed is not None:
            return self._run(Command.TEST_KNOWN_ANSWER, scheme, scheme.operations, job.seed)
        (operation,) = job.operations
        names = (*INPUTS[operation], f"{operation}_coins")
        payload = b"".join(job.inputs.get(name, b"") for name in names)
        return self._run(_TESTS[operation], scheme, [operation], payload)

    def call(self, command: int, payload: bytes = b"") -> bytes:
        """A command that concerns no scheme."""
        status, reply = self._line.request(command, 0, payload)
        self._check(status)
        return reply

    def compute(self, command: int, scheme: Scheme, payload: bytes) -> bytes:
        """A command of a scheme, whose reply the caller reads."""
        # Software takes longer for 4,096 bits than for any key exchange.
        status, reply = self._request(command, scheme, payload, 2 * self._work_seconds)
        self._check(status)
        return reply

    def _request(
        self, command: int, scheme: Scheme, payload: bytes, work_seconds: float
    ) -> tuple[int, bytes]:
        self.require([scheme])
        return self._line.request(command, self._place_of(scheme) or 0, payload, work_seconds)

    def _place_of(self, scheme: Scheme) -> int | None:
        """Each exponentiation scheme takes the sizes of all."""
        names = rsa.NAMES if scheme.kind is Kind.EXPONENTIATION else [scheme.name]
        return next((i for i, name in enumerate(self.identity.schemes) if name in names), None)

    def _check(self, status: int) -> None:
        if status != Status.DONE:
            cause = _REFUSALS.get(status, f"status {status:#x}")
            raise RunError(f"the board on {self._line.name} refused the request: {cause}")

    def _identify(self) -> Identity:
        # The first request may end up inside a frame that an interrupted program began.
        for _ in range(_IDENTIFY_TRIES - 1):
            with contextlib.suppress(LineError):
                return self._read_identity(self.call(Command.IDENTIFY))
        return self._read_identity(self.call(Command.IDENTIFY))

    def _read_identity(self, reply: bytes) -> Identity:
        board = f"the board on {self._line.name}"
        try:
            stated = json.loads(reply[1:])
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

    def _run(
        self, command: Command, scheme: Scheme, operations: Sequence[str], payload: bytes
    ) -> Result:
        status, reply = self._request(command, scheme, payload, self._work_seconds)
        if status in _INVALID_KEYS and command not in _RECORDS:
            return Result(invalid_key=_INVALID_KEYS[status])
        if status == Status.FAILED and command in _REJECTING and scheme.explicit_rejection:
            return Result(rejected=True)
        self._check(status)

        sizes = output_sizes(scheme, operations)
        if "decrypted" in sizes:
            sizes["decrypted"] += 1  # its length follows the padded message
        if command == Command.TEST_ENCRYPTION:
            drawn = {"msg": payload[-1], "b": sum(scheme.draws["encrypt"])}
            sizes = {name: sizes[name] for name in OUTPUTS["keygen"]} | drawn | sizes
        has_seed = command == Command.KEYGEN and scheme.derandomised
        seed_bytes = scheme.coin_bytes("keygen") if has_seed else 0
        expected = _COUNTS.size * len(operations) + sum(sizes.values()) + seed_bytes
        if len(reply) != expected:
            raise RunError(f"{self.place} answered with {len(reply)} bytes, and not {expected}")
        stream = io.BytesIO(reply)
        counts = {name: _COUNTS.unpack(stream.read(_COUNTS.size)) for name in operations}
        outputs = {name: stream.read(size) for name, size in sizes.items()}
        if padded := outputs.get("decrypted"):
            outputs["decrypted"] = padded[:-1][: padded[-1]]
        return Result(
            outputs,
            {name: cycles for name, (cycles, _) in counts.items()},
            {name: cycles for name, (_, cycles) in counts.items()},
            key_seed=stream.read() or None,
        )
