"""Choosing the sites of an ECP5's block RAMs and multipliers."""

import itertools
import random
import re
import statistics

from kemsoc.boards.flows.ecp5_floorplan import pin_blocks


def chain(kind, blocks, wires):
    """Blocks in a row, each bit passing through a LUT between them, listed in a random order."""
    cells, nets = {}, itertools.count(2)
    bus = [next(nets) for _ in range(wires)]
    for number in range(blocks):
        outputs = [next(nets) for _ in bus]
        cells[f"block{number}"] = (kind, {"A": bus, "B": ["0"], "P": outputs})
        bus = [next(nets) for _ in bus]
        for before, after in zip(outputs, bus, strict=True):
            cells[f"lut{after}"] = ("LUT4", {"A": [before], "Z": [after]})
    listed = random.Random(1).sample(sorted(cells.items()), len(cells))
    return {
        "cells": {
            name: {"type": type_, "connections": ports, "attributes": {}}
            for name, (type_, ports) in listed
        }
    }


def sites(module, blocks):
    names = (module["cells"][f"block{number}"]["attributes"]["BEL"] for number in range(blocks))
    return [tuple(map(int, re.match(r"X(\d+)/Y(\d+)/", name).groups())) for name in names]


def test_connected_blocks_lie_close_in_the_rows_that_have_sites():
    module = chain("DP16KD", 40, 16)
    pin_blocks(module, "LFE5U-85F", 0)
    places = sites(module, 40)
    assert len(set(places)) == 40
    assert {row for _, row in places} <= {22, 46, 70, 82}
    # Two sites chosen at random are about 65 tiles apart.
    hops = [abs(x - u) + abs(y - v) for (x, y), (u, v) in itertools.pairwise(places)]
    assert statistics.mean(hops) < 8


def test_blocks_with_many_wires_are_not_neighbours():
    module = chain("MULT18X18D", 10, 32)
    pin_blocks(module, "LFE5U-25F", 0)
    inner = sites(module, 10)[1:]  # nothing drives the first
    assert all(abs(x - u) > 1 for (x, _), (u, _) in itertools.combinations(inner, 2))


def test_a_design_that_does_not_fit_is_left_for_nextpnr_to_name():
    module = chain("MULT18X18D", 29, 2)
    pin_blocks(module, "LFE5U-25F", 0)
    assert not any(cell["attributes"] for cell in module["cells"].values())


def test_the_sites_of_an_earlier_seed_are_replaced():
    module = chain("MULT18X18D", 4, 2)
    for number in range(4):
        module["cells"][f"block{number}"]["attributes"]["BEL"] = "X0/Y0/MULT18_0"
    pin_blocks(module, "LFE5U-25F", 1)
    assert (0, 0) not in sites(module, 4)
