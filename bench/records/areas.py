"""The parts whose areas the report needs, and their sums for a design.

Yosys takes too long to synthesise 768 lanes, so an engine is synthesised with 32. To find the area
of each further lane, 64 lanes and 32 lanes are synthesised alone, and their difference is divided
by 32.

The mover lies in the engine's Verilog but belongs to the coupling. Its area is what it adds to an
engine with no optional unit.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from kemsoc.bench.measuring.measure import Record
from kemsoc.bench.records import cached_runs, provenance
from kemsoc.bench.records.plan import RIVALS
from kemsoc.boards.areas import area
from kemsoc.boards.areas.parts import Part
from kemsoc.firmware.fitting import tailored
from kemsoc.firmware.scheme import Scheme
from kemsoc.isa.choices import Unit
from kemsoc.soc.design import CAPACITIES, CONFIGURATIONS, OFFLOADS, design
from kemsoc.support import cache

Area = dict[str, float]

_LANES = CONFIGURATIONS["medium"].lanes
_NO_UNITS: frozenset[Unit] = frozenset()


def plan(schemes: Sequence[Scheme]) -> list[Part]:
    wanted = [_cpu(), *map(_system, ("sw", *RIVALS)), *map(_bare_engine, ("si", "si-mem"))]
    for level in OFFLOADS:
        for scheme in schemes:
            wanted += [_engine(scheme, level), _lanes(scheme, _LANES), _lanes(scheme, 2 * _LANES)]
    return list(dict.fromkeys(wanted))


def label(part: Part) -> str:
    """The name under which the part's area is stored."""
    units = ", ".join(unit.name.lower() for unit in sorted(part.design.units))
    capacity = part.design.capacity
    longer = f", and registers of {capacity}" * (capacity != CAPACITIES[0])
    contents = (units or "no optional unit") + " and the mover" * part.design.has_mover
    return {
        "cpu": "VexRiscv",
        "system": f"system for {part.design.coupling}",
        "engine": f"engine with {contents}{longer}",
        "lanes": f"{part.design.lanes} lanes" + f" with {units}" * bool(units),
    }[part.kind]


def digest_of(part: Part) -> str:
    verilog = provenance.sources_digest(area.sources(part))
    return cache.digest(label(part), verilog, area.yosys_version(), area.SYNTHESIS)


def perform(part: Part, known: cached_runs.Known) -> list[Record]:
    def work() -> list[Record]:
        tool = {"synthesiser": area.yosys_version(), "flags": area.SYNTHESIS}
        return [{"cells": area.synthesise(part), "commit": provenance.commit(), **tool}]

    digest = digest_of(part)
    return known.get(digest) or [
        {"part": label(part), "kind": "estimated", **area.resources(record["cells"]), **record}
        for record in cached_runs.kept(digest, work)
    ]


def of_engine(
    stored: Mapping[str, Record], scheme: Scheme, level: str, config: str = "medium"
) -> Area | None:
    """The engine's area, or None if `stored`, which holds parts by label, lacks one of its parts.

    Only an engine with a ring multiplier can be scaled to another configuration.
    """
    share = CONFIGURATIONS[config].lanes / _LANES - 1
    terms = [(1.0, _engine(scheme, level))]
    if share:
        if Unit.MULTIPLIER not in scheme.units:
            return None
        terms += [(share, _lanes(scheme, 2 * _LANES)), (-share, _lanes(scheme, _LANES))]
    return _sum(stored, terms)


def of_host(stored: Mapping[str, Record], coupling: str) -> Area | None:
    """The SoC without its engine, but with the mover if the coupling has one."""
    terms = [(1.0, _cpu()), (1.0, _system(coupling))]
    if design(coupling).has_mover:
        terms += [(1.0, _bare_engine("si-mem")), (-1.0, _bare_engine("si"))]
    return _sum(stored, terms)


def _sum(stored: Mapping[str, Record], terms: Sequence[tuple[float, Part]]) -> Area | None:
    if any(label(part) not in stored for _, part in terms):
        return None
    return {
        name: sum(weight * stored[label(part)][name] for weight, part in terms)
        for name in area.RESOURCES
    }


def _cpu() -> Part:
    return Part("cpu", design("sw"))


def _system(coupling: str) -> Part:
    return Part("system", replace(design(coupling), units=_NO_UNITS))


def _bare_engine(coupling: str) -> Part:
    return Part("engine", replace(design(coupling), units=_NO_UNITS))


def _engine(scheme: Scheme, level: str) -> Part:
    return Part("engine", replace(tailored(design(offload=level), [scheme]), offload="full"))


def _lanes(scheme: Scheme, count: int) -> Part:
    return Part("lanes", replace(design(lanes=count), units=scheme.units & {Unit.PRIME_RING}))
