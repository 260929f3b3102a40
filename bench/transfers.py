"""The cycles of single transfers, and the size from which the DMA is faster."""

import itertools
from collections.abc import Mapping
from pathlib import Path

from kemsoc.bench.measuring.measure import Record
from kemsoc.bench.records import cached_runs, plan, provenance
from kemsoc.firmware.catalogue import DEFAULT_SCHEME, SCHEMES
from kemsoc.firmware.fitting import equipped
from kemsoc.firmware.toolchain import build
from kemsoc.firmware.toolchain.recipe import Recipe
from kemsoc.sim import runner, simulators
from kemsoc.soc.design import design
from kemsoc.support import cache

DIRECTIONS = ("send", "receive")
CACHES = ("cold", "warm")
# In the order of the firmware's columns.
CASES = tuple(itertools.product(DIRECTIONS, CACHES))
PROGRAM = Path(__file__).with_suffix(".c")


def run_on(coupling: str) -> plan.Run:
    return plan.Run(SCHEMES[DEFAULT_SCHEME], design(coupling))


def perform(coupling: str, known: cached_runs.Known) -> list[Record]:
    scheme, wanted = run_on(coupling)
    chosen = equipped(wanted, scheme)
    image = build.build(Recipe(chosen, [scheme], [PROGRAM], simulators.RAM_BYTES))
    digest = cache.digest(image.memory, provenance.sources_digest(simulators.sources(chosen)))

    def work() -> list[Record]:
        console = runner.simulate(chosen, image).checked().console
        lengths, *columns = zip(*(line.split() for line in console.splitlines()), strict=True)
        return [
            {"coupling": coupling, "direction": direction, "caches": caches, "kind": "measured"}
            | {"bytes": list(map(int, lengths)), "cycles": list(map(int, cycles))}
            | provenance.of_simulation()
            for (direction, caches), cycles in zip(CASES, columns, strict=True)
        ]

    return known.get(digest) or cached_runs.kept(digest, work)


def crossover(dma: Mapping[int, int], rival: Mapping[int, int]) -> int | None:
    """The least length from which the DMA is faster at every length, given cycles by length."""
    lost = max((length for length in dma if dma[length] >= rival[length]), default=0)
    return min((length for length in dma if length > lost), default=None)
