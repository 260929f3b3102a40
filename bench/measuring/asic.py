"""The records of engines as ASICs."""

from collections.abc import Sequence
from pathlib import Path

from kemsoc.bench.measuring.measure import Record
from kemsoc.boards.asic import flow, library
from kemsoc.cores.engine import cfu_verilog
from kemsoc.firmware.fitting import tailored, unit_sizes
from kemsoc.firmware.scheme import Scheme
from kemsoc.soc.cfu import engine_spec
from kemsoc.soc.design import COUPLINGS, Design, design
from kemsoc.support import tools
from kemsoc.support.errors import UsageError, choose
from kemsoc.support.parallel import Observer, Task, run_tasks


def designs(
    coupling: str,
    offload: str | None,
    config: str,
    lanes: Sequence[int | None],
    butterflies: Sequence[int | None],
) -> list[Design]:
    """One for each pair of sizes. An empty list stands for the configuration's size."""
    choose("coupling", coupling, COUPLINGS)
    if not design(coupling).has_engine:
        raise UsageError(f"the coupling {coupling} has no engine to synthesise")
    return [
        design(coupling, offload, config, n, butterflies=b)
        for n in lanes or [None]
        for b in butterflies or [None]
    ]


def records(
    wanted: Sequence[Design],
    schemes: Sequence[Scheme],
    liberty: Path | None,
    observer: Observer,
    jobs: int | None = None,
) -> list[Record]:
    """Designs that differ only in the size of a unit that they lack give one record."""
    cells = library.read(liberty) if liberty else library.nangate45()
    tools.require("sta")
    distinct = {repr(unit_sizes(each, schemes)): each for each in wanted}
    tasks = [_task(each, schemes, cells) for each in distinct.values()]
    return run_tasks("Synthesising and timing", tasks, observer, jobs)


def _task(chosen: Design, schemes: Sequence[Scheme], cells: library.Library) -> Task[Record]:
    """The Verilog is written at once, so that the task can run in any thread."""
    verilog = cfu_verilog(engine_spec(tailored(chosen, schemes)))
    sizes = unit_sizes(chosen, schemes)
    build = {
        "schemes": [scheme.name for scheme in schemes],
        "coupling": chosen.coupling,
        "offload": chosen.offload,
        "config": chosen.config,
        **sizes,
    }
    label = ", ".join([chosen.config, *(f"{n} {name}" for name, n in sizes.items() if n)])
    return Task(label, lambda: build | flow.estimate(verilog, cells))
