"""Holding a scheme's declassified values equal between runs: see firmware/ops/declassify.h."""

from collections.abc import Mapping

from kemsoc.firmware.scheme import Scheme
from kemsoc.firmware.toolchain import build, source_tree
from kemsoc.firmware.toolchain.image import Image
from kemsoc.firmware.toolchain.recipe import Recipe
from kemsoc.sim import machines
from kemsoc.sim.runner import Run
from kemsoc.soc.design import Design
from kemsoc.support.errors import RunError


def firmware(design: Design, scheme: Scheme) -> Image:
    """The firmware of a job, with the hooks that record and replay."""
    sources = source_tree.app_sources("job", "declassified", kinds=[scheme.kind])
    return build.build(Recipe(design, [scheme], sources, machines.ram_bytes(design)))


def recorded(run: Run, owner: str) -> bytes:
    """All that a run has declassified, in order. `owner` names the operation in an error."""
    room = run.read("declassified_bytes")
    length = int.from_bytes(run.read("declassified_length"), "little")
    if length > len(room):
        raise RunError(f"{owner} declassifies {length:,} bytes, and leak can hold {len(room):,}")
    return room[:length]


def replaying(values: bytes) -> Mapping[str, bytes]:
    """The memory of a run that gets these values in place of its own."""
    return {"declassified_replay": b"\xff", "declassified_bytes": values}
