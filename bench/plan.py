"""The runs that the report needs. They follow from the catalogue, so a new scheme joins alone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from kemsoc.bench import quoted
from kemsoc.firmware.catalogue import units_needed
from kemsoc.firmware.scheme import Kind, Scheme
from kemsoc.isa.table import Unit
from kemsoc.soc.design import BASELINES, CAPACITIES, DRIVERS, OFFLOADS, Design, design

# The three ways in which one VexRiscv reaches one engine.
RIVALS = ("mmio", "dma", "si")
# Wide simulators are slow to build, and MMIO is only the control.
WIDE_RIVALS = ("dma", "si")
# Those with a cycle ceiling at `wide`, beside the KEMs of Farahmand et al.
_ALSO_WIDE = ("ntruhps2048677", "ntruhrss701", "sntrup761", "saber")
# Below `full`, these take the coupling `si` alone. Round5's other two sets show what it changes.
_SI_BELOW_FULL = ("r5nd-3cca-0d", "r5nd-5cca-0d", "r5nd-1cca-5d", "r5nd-5cca-5d")


class Run(NamedTuple):
    scheme: Scheme
    design: Design

    @property
    def label(self) -> str:
        size = f" at {self.design.config}" if self.design.has_engine else ""
        return f"{self.scheme.name} on {self.design.label}{size}"


def runs(schemes: Sequence[Scheme]) -> list[Run]:
    """The paper's KEMs come first, so that a report cut short has the main answer."""
    ordered = sorted(schemes, key=lambda scheme: scheme.name not in quoted.FARAHMAND_CIRCUITS)
    return [Run(scheme, item) for scheme in ordered for item in _designs(scheme)]


def for_encryption(chosen: Design) -> Design:
    """With the longest registers, so that all sets share a simulator. That changes no cycle."""
    return replace(chosen, capacity=CAPACITIES[-1]) if chosen.has_engine else chosen


def _at_medium(scheme: Scheme, coupling: str, level: str) -> Design:
    chosen = design(coupling, level)
    if scheme.kind is Kind.ENCRYPTION:
        return for_encryption(chosen)
    if level == "full" or Unit.PRIME_INVERTER not in scheme.units:
        return chosen
    # Inverting in software takes so long that a simulator without the idle units pays for its
    # build. They change no cycle, which a test checks.
    return replace(chosen, units=units_needed([scheme], "hash"))


def _frodo_designs(scheme: Scheme) -> Iterator[Design]:
    """At `mul`, software still hashes the whole matrix, and the smallest set takes five minutes to
    simulate. The coupling carries a few percent of those cycles, so one run stands for all."""
    if scheme.name == "frodokem640shake":
        yield replace(design("si", "mul"), units=units_needed([scheme], "mul"))
    yield from (design(coupling, level) for level in ("hash", "full") for coupling in RIVALS)


def _designs(scheme: Scheme) -> Iterator[Design]:
    name = scheme.name
    yield design("sw")
    if scheme.kind is Kind.EXPONENTIATION:
        # Its three levels are one program on one engine.
        yield from (design(coupling) for coupling in RIVALS)
        return
    if scheme.family == "frodo":
        yield from _frodo_designs(scheme)
        return
    for level in OFFLOADS:
        couplings = ("si",) if name in _SI_BELOW_FULL and level != "full" else RIVALS
        yield from (_at_medium(scheme, coupling, level) for coupling in couplings)
    if name in (*quoted.FARAHMAND_CIRCUITS, *_ALSO_WIDE):
        yield from (design(coupling, "full", "wide") for coupling in WIDE_RIVALS)
    if name in quoted.FARAHMAND_CIRCUITS:
        yield design("sw", baseline="schoolbook")
        yield from (design(coupling, "mul", "wide") for coupling in WIDE_RIVALS)
        yield from (design("zynq-sw", baseline=baseline) for baseline in BASELINES)
        for level in ("mul", "full"):
            yield from (design("zynq", level, "wide", driver=driver) for driver in DRIVERS)
    if scheme.kind is Kind.ENCRYPTION:
        # The ceilings are for SI, and the couplings are compared at medium.
        yield for_encryption(design("si", "full", "wide"))
    if name in quoted.NGUYEN_CIRCUITS:
        yield from (design("zynq-sw"), design("zynq", "mul"))
