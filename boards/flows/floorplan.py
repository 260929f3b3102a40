"""Sites for an FPGA's block RAMs and multipliers, chosen by a rough placement of the whole design.

nextpnr spreads these blocks as if they could lie anywhere, and then drops each into some free site
of their few rows. That scatters the slices of wide buses, and the router stalls on the result.
Here they are drawn to real sites from the start, and the logic settles around them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import fft, optimize

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

_STEPS = 700
_STEPS_PER_MATCHING = 5
_MOMENTUM = 0.95
# The weight of crowding against wire length, at the first step and at the last.
_PRESSURES = (0.02, 6)
# The pull towards a site, for each pin of a block. At this strength, the blocks reach their sites
# at about the step in which the logic reaches its target density.
_SITE_PULL = 0.02
_BIN_TILES = 2
_DENSITY = 0.7
# Clocks and resets reach everywhere, and say nothing of where a cell belongs.
_LARGEST_NET = 500


@dataclass(frozen=True)
class Blocks:
    """Cells that share a kind of site. `penalties[cell, site]` is added to a squared distance."""

    cells: Indices
    sites: Floats
    penalties: Floats


def choose_sites(
    areas: Floats,
    nets: Sequence[Sequence[int]],
    blocks: Mapping[str, Blocks],
    size: tuple[int, int],
    seed: int,
) -> dict[str, Indices]:
    """For each kind of block, the site of each of its cells. Lengths and areas are in tiles."""
    wiring = _Wiring([net for net in nets if 2 <= len(net) <= _LARGEST_NET], len(areas))
    field = _Crowding(size)
    corner = np.array(size, dtype=float) - 1
    places = corner / 2 + np.random.default_rng(seed).normal(size=(len(areas), 2))
    velocity = np.zeros_like(places)
    chosen: dict[str, Indices] = {}

    # Wire length dominates the first steps, so that connected cells gather. Crowding then grows.
    for step, pressure in enumerate(np.geomspace(*_PRESSURES, _STEPS)):
        softness = np.interp(step, (0, _STEPS), (6, 1))
        gradient = wiring.gradient(places, softness) + pressure * field.gradient(places, areas)
        stiffness = wiring.pins / softness + pressure * areas + 1e-3
        for kind, group in blocks.items():
            pins = wiring.pins[group.cells]
            if step % _STEPS_PER_MATCHING == 0:
                chosen[kind] = _match(places[group.cells], pins, group)
            pull = _SITE_PULL * pressure * pins
            away = places[group.cells] - group.sites[chosen[kind]]
            gradient[group.cells] += pull[:, None] * away
            stiffness[group.cells] += pull
        velocity = _MOMENTUM * velocity - 0.5 * gradient / stiffness[:, None]
        places = np.clip(places + velocity, 0, corner)
    return chosen


def _match(places: Floats, pins: Floats, group: Blocks) -> Indices:
    """Assign sites so that the total squared distance, weighted by each cell's pins, is least."""
    distances = ((places[:, None] - group.sites) ** 2).sum(axis=2) + group.penalties
    sites: Indices = optimize.linear_sum_assignment(pins[:, None] * distances)[1]
    return sites


class _Wiring:
    """The half-perimeters of the nets, made smooth by log-sum-exp."""

    def __init__(self, nets: Sequence[Sequence[int]], cells: int) -> None:
        sizes = np.array([len(net) for net in nets])
        self._cell = np.concatenate(nets)
        self._net = np.repeat(np.arange(len(nets)), sizes)
        # A tree that joins many pins is longer than the half-perimeter of their box.
        self._weight = np.maximum(1, 0.4 * np.sqrt(sizes))
        self.pins: Floats = np.bincount(self._cell, minlength=cells).astype(float)

    def gradient(self, places: Floats, softness: float) -> Floats:
        gradient = np.empty_like(places)
        for axis in range(2):
            rising = np.exp(places[:, axis] / softness)[self._cell]
            force = self._shares(rising) - self._shares(1 / rising)
            gradient[:, axis] = np.bincount(self._cell, force, len(places))
        return gradient

    def _shares(self, terms: Floats) -> Floats:
        shares: Floats = terms * (self._weight / np.bincount(self._net, terms))[self._net]
        return shares


class _Crowding:
    """Logic beyond the target density repels other logic, as a charge would."""

    def __init__(self, size: tuple[int, int]) -> None:
        self._shape = tuple(side // _BIN_TILES + 2 for side in size)
        across, down = ((np.pi * np.arange(bins) / bins) ** 2 for bins in self._shape)
        self._frequencies = across[:, None] + down
        self._frequencies[0, 0] = np.inf

    def gradient(self, places: Floats, areas: Floats) -> Floats:
        low, fraction = np.divmod(places / _BIN_TILES, 1)
        rows = self._shape[1]
        first = (low[:, 0] * rows + low[:, 1]).astype(np.intp)
        right, below = fraction.T
        corners = [
            (first + x * rows + y, areas * across * down)
            for x, across in enumerate((1 - right, right))
            for y, down in enumerate((1 - below, below))
        ]
        area = sum(np.bincount(bins, share, self._frequencies.size) for bins, share in corners)
        excess = np.maximum(np.reshape(area, self._shape) / _BIN_TILES**2 - _DENSITY, 0)
        potential = fft.idctn(fft.dctn(excess) / self._frequencies)
        return np.column_stack(
            [
                sum(slope.ravel()[bins] * share for bins, share in corners)
                for slope in np.gradient(potential)
            ]
        )
