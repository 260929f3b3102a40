"""A job's buffers in the firmware's mailbox, with guard bytes around their contents."""

from collections.abc import Mapping
from dataclasses import dataclass

from kemsoc.firmware.toolchain.image import Image
from kemsoc.sim.runner import Run
from kemsoc.support.errors import RunError

GUARD = b"\xa5"


@dataclass(frozen=True)
class Buffers:
    """Buffer x is the symbol job_x. `offset` misaligns them all, and `owner` is named in errors."""

    image: Image
    offset: int
    owner: str

    def memory(self, inputs: Mapping[str, bytes], sizes: Mapping[str, int]) -> dict[str, bytes]:
        """Each buffer's contents before the run, by symbol. `sizes` are those of the outputs."""
        contents = dict.fromkeys(sizes, b"") | dict(inputs)
        return {f"job_{name}": self._guarded(name, data) for name, data in contents.items()}

    def outputs(
        self, run: Run, inputs: Mapping[str, bytes], sizes: Mapping[str, int]
    ) -> dict[str, bytes]:
        """Raises if an input or a guard byte has changed."""
        found = {name: run.read(f"job_{name}")[self.offset :][:n] for name, n in sizes.items()}
        self.check(run, dict(inputs) | found)
        return found

    def check(self, run: Run, contents: Mapping[str, bytes]) -> None:
        """Raise unless each buffer holds exactly its `contents`, with its guard bytes intact."""
        for name, data in contents.items():
            if run.read(f"job_{name}") != self._guarded(name, data):
                raise RunError(f"{self.owner} wrote where it must not, at {name}")

    def _guarded(self, name: str, data: bytes) -> bytes:
        return (GUARD * self.offset + data).ljust(self.image.symbols[f"job_{name}"].size, GUARD)
