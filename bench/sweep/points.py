"""The points of a sweep, and the row that each one gives."""

import functools
import itertools
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from kemsoc import boards
from kemsoc.bench.measuring.measure import Record
from kemsoc.bench.records import cached_runs, provenance
from kemsoc.bench.records.plan import Run
from kemsoc.bench.sweep import hardware
from kemsoc.bench.sweep.hardware import Point, Target
from kemsoc.firmware import family
from kemsoc.firmware.catalogue import find_scheme
from kemsoc.firmware.fitting import unit_sizes
from kemsoc.firmware.kinds.agreement.kind import AGREEMENT
from kemsoc.firmware.kinds.modexp.kind import MODEXP
from kemsoc.firmware.scheme import Scheme
from kemsoc.firmware.toolchain import source_tree
from kemsoc.sim.gateware import gateware_digest
from kemsoc.soc.design import CONFIGURATIONS, OFFLOADS, Design
from kemsoc.support import cache, tools
from kemsoc.support.errors import KemsocError

DONE, FAILED = "done", "failed"

# For these kinds, the three offload levels are one program on one engine.
_KINDS_WITHOUT_LEVELS = (MODEXP, AGREEMENT)
_FIGURES = (
    *("cycles_kind", "luts", "flip_flops", "dsps", "block_rams", "area_kind", "area_method"),
    *("ram_bytes", "clock_mhz", "clock_kind"),
)


def grid(schemes: Sequence[Scheme], designs: Sequence[Design], target: Target) -> list[Point]:
    """Designs that give a scheme the same hardware and firmware make one point."""
    levels = {design.offload for design in designs}
    highest = next((level for level in reversed(OFFLOADS) if level in levels), "full")

    def plainest(scheme: Scheme, design: Design) -> Design:
        if design.has_engine and scheme.kind in _KINDS_WITHOUT_LEVELS:
            design = replace(design, offload=highest)
        # A unit that the scheme lacks keeps its usual size, whose simulator other commands share.
        usual, sizes = CONFIGURATIONS[design.config], unit_sizes(design, [scheme])
        lanes, butterflies = sizes["lanes"], sizes["butterflies"]
        return replace(
            design, lanes=lanes or usual.lanes, butterflies=butterflies or usual.butterflies
        )

    pairs = itertools.product(schemes, designs)
    return list(dict.fromkeys(Point(s.name, plainest(s, design), target) for s, design in pairs))


def label(point: Point) -> str:
    sizes = " and ".join(f"{count} {name}" for name, count in _sizes(point).items() if count)
    design = point.design
    return f"{point.scheme} on {design.label} at {design.config}" + f" with {sizes}" * bool(sizes)


def digest_of(point: Point) -> str:
    """A digest of all that the point's row depends on."""
    scheme = find_scheme(point.scheme)
    sources = (
        _sources_digest(),
        source_tree.scheme_digest(scheme),
        scheme.folder / family.DESCRIPTION,
    )
    return cache.digest(*sources, label(point), repr(point.target))


@functools.cache
def _sources_digest() -> str:
    measuring = Path(boards.__path__[0]), Path(__file__), Path(hardware.__file__)
    return cache.digest(gateware_digest(), source_tree.sources_digest(), *measuring)


def measure(point: Point) -> Record:
    """The point's row. If a step fails, the row says why, and keeps the other step's figures."""
    figures: Record = {}
    errors = []
    for step in (_cycles, hardware.area_and_clock):
        try:
            figures |= step(point)
        except KemsocError as error:
            tools.refuse_if_stopped("the sweep")  # an interrupted point has not failed
            errors.append(str(error))
    return (failed(point, "\n".join(errors)) if errors else _row(point, DONE, None)) | figures


def failed(point: Point, error: str) -> Record:
    return _row(point, FAILED, error)


def _row(point: Point, status: str, error: str | None) -> Record:
    return {
        "scheme": point.scheme,
        "coupling": point.design.coupling,
        "offload": point.design.offload,
        "config": point.design.config,
        **_sizes(point),
        "board": point.target.board,
        "ram_latency": point.target.ram_latency,
        "status": status,
        **{f"{name}_cycles": None for name in find_scheme(point.scheme).operations},
        **dict.fromkeys(_FIGURES),
        "error": error,
        "commit": provenance.commit(),
    }


def _sizes(point: Point) -> dict[str, int]:
    return unit_sizes(point.design, [find_scheme(point.scheme)])


def _cycles(point: Point) -> Record:
    run = Run(find_scheme(point.scheme), point.design)
    records = cached_runs.perform(run, {}, point.target.ram_latency)
    cycles = {f"{record['operation']}_cycles": record["cycles"] for record in records}
    return cycles | {"cycles_kind": records[0]["kind"]}
