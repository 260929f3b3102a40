"""The runs that the report needs. They follow from the catalogue, so a new scheme joins alone."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kemsoc.firmware.scheme import Scheme
from kemsoc.soc.design import OFFLOADS, Design, design

# The three ways in which one VexRiscv reaches one engine.
RIVALS = ("mmio", "dma", "si")
# The KEMs of Farahmand et al. and of Nguyen et al., in the order of their tables.
FARAHMAND = ("ntru-kem-743", "ntruhrss701-r1", "sntrup4591761", "ntrulpr4591761")
NGUYEN = ()
# Those with a cycle ceiling at `wide`, beside the four above.
_ALSO_WIDE = ("ntruhps2048677", "ntruhrss701", "sntrup761")


class Run(NamedTuple):
    scheme: Scheme
    design: Design

    @property
    def label(self) -> str:
        size = f" at {self.design.config}" if self.design.has_engine else ""
        return f"{self.scheme.name} on {self.design.label}{size}"


def runs(schemes: Sequence[Scheme]) -> list[Run]:
    """The paper's KEMs come first, so that a report cut short has the main answer."""
    ordered = sorted(schemes, key=lambda scheme: scheme.name not in FARAHMAND)
    return [Run(scheme, item) for scheme in ordered for item in _designs(scheme.name)]


def _designs(name: str) -> Iterator[Design]:
    yield design("sw")
    yield from (design(coupling, level) for level in OFFLOADS for coupling in RIVALS)
    if name in FARAHMAND:
        yield design("sw", baseline="schoolbook")
        yield from (design(coupling, "mul", "wide") for coupling in RIVALS)
    if name in (*FARAHMAND, *_ALSO_WIDE):
        yield from (design(coupling, "full", "wide") for coupling in RIVALS)
