"""The mailbox of firmware/apps/job.c: a job's buffers, with guard bytes around their contents."""

import struct
from typing import NamedTuple

from kemsoc.firmware.kinds.description import Coins, Length, mask
from kemsoc.firmware.kinds.jobs import Job
from kemsoc.firmware.scheme import Scheme
from kemsoc.firmware.toolchain.image import Image
from kemsoc.sim.runner import Run
from kemsoc.support.errors import RunError

GUARD = b"\xa5"

_ALIGNMENT = 32
# Room to misalign a buffer and still have guard bytes behind it.
_SLACK = 8
_PAIR = struct.Struct("<2I")
_RESULT = struct.Struct("<i3I")


class Entry(NamedTuple):
    """This is `operation_result` in apps/operation.h."""

    status: int
    cycles: int
    random_cycles: int
    retries: int


class Mailbox:
    """Lays out one job's buffers, and reads them back. `owner` names the firmware in errors."""

    def __init__(self, scheme: Scheme, job: Job, image: Image, owner: str) -> None:
        kind = self._kind = scheme.kind
        self._scheme, self._owner = scheme, owner
        self.operations = [n for n in kind.operations if n in (job.operations or kind.reported)]
        self._coins = Coins.GIVEN if job.seed is None else Coins.OF_RECORD
        self._outputs = kind.outputs(self.operations, self._coins)
        given = {"seed": job.seed or b"", **job.inputs}
        given = {name: kind.packed(scheme, name, contents) for name, contents in given.items()}

        # Outputs start as guard bytes, and the inputs that the job leaves out as zeros.
        self._bytes = bytearray(GUARD * image.symbols["job_bytes"].size)
        self._spans: dict[str, tuple[int, int]] = {}
        end = 0
        for name in kind.buffers:
            room = kind.room(scheme, name)
            held = given.get(name, (GUARD if name in self._outputs else b"\0") * room)
            start, extent = end + job.offset, max(room, len(held)) + _SLACK
            end += extent + -extent % _ALIGNMENT
            if end > len(self._bytes):
                raise ValueError(f"the job's inputs do not fit the mailbox of {owner}")
            self._bytes[start : start + len(held)] = held
            self._spans[name] = start, room if name in self._outputs else len(held)

    def memory(self) -> dict[str, bytes]:
        """What the simulator writes before the reset, by symbol."""
        return {
            "job": _PAIR.pack(mask(self.operations, self._kind.operations), self._coins),
            "job_buffers": b"".join(_PAIR.pack(*span) for span in self._spans.values()),
            "job_bytes": bytes(self._bytes),
        }

    def entries(self, run: Run) -> dict[str, Entry]:
        """The result of each operation of the job."""
        rows = zip(self._kind.operations, _RESULT.iter_unpack(run.read("job_results")), strict=True)
        return {name: Entry(*row) for name, row in rows if name in self.operations}

    def outputs(self, run: Run) -> dict[str, bytes]:
        """The job's outputs by name. Raises if an input or a guard byte has changed."""
        kind, found, expected = self._kind, run.read("job_bytes"), bytearray(self._bytes)
        drawn = [f"{name}_coins" for name in self.operations if self._coins is Coins.OF_RECORD]
        spans = dict(zip(kind.buffers, _PAIR.iter_unpack(run.read("job_buffers")), strict=True))
        outputs = {}
        for name, (start, room) in self._spans.items():
            place = slice(start, start + min(room, spans[name][1]))
            if name in self._outputs or name in drawn:
                expected[place] = found[place]
            if name in self._outputs:
                outputs[name] = self._contents(name, found[place])
        if found != expected:
            first = next(i for i, byte in enumerate(found) if byte != expected[i])
            before = [name for name, (start, _) in self._spans.items() if start <= first]
            where = before[-1] if before else "seed"
            raise RunError(f"{self._owner} wrote where it must not, at {where}")
        return outputs

    def _contents(self, name: str, held: bytes) -> bytes:
        contents = self._kind.unpacked(name, held)
        is_padded = self._kind.buffers[name].length is Length.PADDED
        if is_padded and held != self._kind.packed(self._scheme, name, contents):
            noun = self._kind.buffers[name].noun
            raise RunError(f"{self._owner} left more than the {noun} in its output")
        return contents
