"""A point's area and clock on an ECP5.

`python -m kemsoc.bench.sweep.hardware` reads a pickled point and writes its project into the
current folder. It is a process of its own because LiteX keeps global state.
"""

import json
import pickle
import re
import sys
from pathlib import Path
from typing import NamedTuple

from kemsoc.bench.measuring.measure import Record
from kemsoc.bench.records import cached_runs, provenance
from kemsoc.boards.areas import capacity
from kemsoc.boards.build import Request, build_board
from kemsoc.boards.catalogue import BOARDS
from kemsoc.boards.flows import ecp5
from kemsoc.firmware.catalogue import find_scheme
from kemsoc.soc.design import Design
from kemsoc.support import cache, tools
from kemsoc.support.errors import KemsocError, RunError

_REFUSAL = "refusal.txt"
# These are named and not imported, because the floorplan would slow every command's start.
_FLOW_SOURCES = ("ecp5.py", "ecp5_floorplan.py", "floorplan.py")


class Target(NamedTuple):
    """With `routed`, `clock_hz` is the router's goal. Without, it is the clock to assume."""

    board: str
    clock_hz: int
    routed: bool


class Point(NamedTuple):
    scheme: str
    design: Design
    target: Target


def area_and_clock(point: Point) -> Record:
    with cache.plain_workdir() as folder:
        command = [sys.executable, "-P", "-m", __name__, pickle.dumps(point).hex()]
        tools.run(command, what="generating the gateware", cwd=folder)
        if (folder / _REFUSAL).exists():
            raise RunError((folder / _REFUSAL).read_text())
        gateware, target = folder / "gateware", point.target
        # The digest leaves out the firmware, so schemes with the same units share one run.
        sources = [
            re.sub(r"(?m)^\s*//.*$", "", path.read_text())
            for path in sorted(gateware.iterdir())
            if path.suffix != ".init"
        ]
        versions = repr(provenance.of_routing() | {"commit": None})
        flow = (Path(ecp5.__file__).with_name(name) for name in _FLOW_SOURCES)
        digest = cache.digest(*sources, repr(target), versions, *flow)
        [record] = cached_runs.kept(digest, lambda: [_implement(gateware, target)])
    del record["digest"]
    return record


def _implement(folder: Path, target: Target) -> Record:
    part = json.loads((folder.parent / "report.json").read_text())["part"]
    netlist = ecp5.synthesise(folder, target.board)
    area = ecp5.total_area(netlist)
    capacity.check(area, part)
    if not target.routed:
        clock = {"clock_mhz": target.clock_hz / 1e6, "clock_kind": "assumed"}
        return area | {"area_kind": "estimated"} | clock
    # Every point gets the same seed. A clock below the goal is a result, and not a failure.
    routed = ecp5.figures(ecp5.place_and_route(netlist, part, 0))
    clock = {"clock_mhz": routed["routed_mhz"], "clock_kind": "routed"}
    return {name: routed[name] for name in area} | {"area_kind": "routed"} | clock


def _write_project(point: Point, folder: Path) -> None:
    board, schemes = BOARDS[point.target.board], [find_scheme(point.scheme)]
    try:
        request = Request(board, point.design, schemes, folder, point.target.clock_hz)
        build_board(request, lambda _step: None)
    except KemsocError as error:
        (folder / _REFUSAL).write_text(str(error))


if __name__ == "__main__":
    _write_project(pickle.loads(bytes.fromhex(sys.argv[1])), Path.cwd())
