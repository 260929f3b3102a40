"""The commands as functions. Their keywords are the options of the command line."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from kemsoc.api import _arguments as given
from kemsoc.api._arguments import File, Names
from kemsoc.api._calls import chosen_design, in_turn, observer, warn_of_idle
from kemsoc.bench.measuring import asic as asic_records
from kemsoc.bench.measuring import batches, comparison, conditions, single_build
from kemsoc.bench.measuring.measure import Record
from kemsoc.boards.exporting import export as exporting
from kemsoc.boards.exporting import interfaces
from kemsoc.firmware.catalogue import DEFAULT_SCHEME, all_schemes, find_schemes
from kemsoc.firmware.toolchain import library
from kemsoc.firmware.toolchain.program import Program
from kemsoc.host import leak_records, profiling, user_firmware
from kemsoc.host.options import MOST_CYCLES, MOST_RUNS
from kemsoc.sim import machines, runner
from kemsoc.sim.timeline.recording import Request
from kemsoc.soc.design import COUPLINGS, OFFLOADS, TUNED, Design
from kemsoc.support.errors import choose


@dataclass(frozen=True, kw_only=True)
class RunResult:
    """The result of firmware that ran to its end without a fault.

    stdout      what it printed
    warnings    the compiler's warnings
    cycles      measured from reset to its end; None on a Zynq
    functions   each function's own cycles, the largest first; empty on a Zynq
    calls       the same for each call through platform_measure
    """

    stdout: str
    warnings: str
    cycles: int | None
    functions: dict[str, int]
    calls: list[dict[str, int]]


def schemes() -> list[Record]:
    """A record for each scheme, with the user's families last, as in `kemsoc list`."""
    return [
        {
            "scheme": scheme.name,
            "family": scheme.family,
            "description": scheme.description,
            "status": scheme.status.name.lower(),
            "operations": list(scheme.operations),
            "sizes": dict(scheme.sizes),
        }
        for scheme in all_schemes().values()
    ]


@in_turn()
def bench(
    schemes: Names,
    *,
    coupling: str = "si",
    offload: str | None = None,
    config: str = "medium",
    lanes: int | None = None,
    butterflies: int | None = None,
    baseline: str = TUNED,
    driver: str = TUNED,
    runs: int = 1,
    peer: bool = False,
    ram_latency: int = 0,
    timeline: File | None = None,
    calibration: File | None = None,
    progress: bool = False,
) -> list[Record]:
    """Measure one build, and return the records of `kemsoc bench --json`."""
    found = find_schemes(given.names("scheme", schemes))
    chosen = chosen_design(coupling, offload, config, lanes, butterflies, baseline, driver)
    plans = single_build.plans(found, chosen, peer)
    runs, times = given.number("runs", runs, MOST_RUNS), given.times(calibration)
    timeline = given.timeline(timeline, chosen)
    plans = conditions.applied(plans, given.ram_latency(ram_latency), found if timeline else ())
    warn_of_idle(locals(), [chosen], found)
    sampled = batches.sample_all(plans, runs, observer(progress))
    if timeline:
        profiling.write_timeline(timeline, conditions.recordings(sampled), warnings.warn)
    return single_build.records_of(sampled, times)


@in_turn()
def compare(
    schemes: Names | None = None,
    *,
    coupling: Names | None = None,
    offload: Names | None = None,
    config: str = "medium",
    lanes: int | None = None,
    butterflies: int | None = None,
    baseline: str = TUNED,
    driver: Names | None = None,
    ram_latency: int = 0,
    runs: int = 1,
    calibration: File | None = None,
    progress: bool = False,
) -> list[Record]:
    """Measure software against the couplings, and return the records of `kemsoc compare --json`."""
    found = find_schemes(given.names("scheme", schemes, comparison.DEFAULT_SCHEMES))
    designs = comparison.designs(
        given.names("coupling", coupling, COUPLINGS),
        given.names("offload", offload, OFFLOADS),
        given.names("driver", driver, [TUNED]),
        given.text("config", config),
        given.lanes(lanes),
        given.text("baseline", baseline),
        given.butterflies(butterflies),
    )
    runs, times = given.number("runs", runs, MOST_RUNS), given.times(calibration)
    ram_latency = given.ram_latency(ram_latency)
    warn_of_idle(locals(), designs, found)
    return comparison.compare(found, designs, runs, observer(progress), times, ram_latency)


@in_turn()
def leak(
    schemes: Names,
    *,
    coupling: str = "si",
    offload: str | None = None,
    config: str = "medium",
    lanes: int | None = None,
    butterflies: int | None = None,
    baseline: str = TUNED,
    secrets: int = 1,
    ram_latency: int = 0,
    progress: bool = False,
) -> list[Record]:
    """Return the records of `kemsoc leak --json`. A leak shows as a verdict, not an error."""
    found = find_schemes(given.names("scheme", schemes))
    chosen = chosen_design(coupling, offload, config, lanes, butterflies, baseline)
    secrets = given.number("secrets", secrets, leak_records.MOST_SECRETS)
    warn_of_idle(locals(), [chosen], found)
    return leak_records.examine(
        found, chosen, secrets, observer(progress), given.ram_latency(ram_latency)
    )


@in_turn()
def run(
    sources: File | Iterable[File],
    *,
    scheme: Names = DEFAULT_SCHEME,
    coupling: str = "si",
    offload: str | None = None,
    config: str = "medium",
    lanes: int | None = None,
    butterflies: int | None = None,
    baseline: str = TUNED,
    driver: str = TUNED,
    all_units: bool = False,
    hashes: Names | None = None,
    defines: Names = (),
    include_dirs: File | Iterable[File] = (),
    optimisation: str | int = 2,
    max_cycles: int = runner.DEFAULT_CYCLE_LIMIT,
    ram_latency: int = 0,
    timeline: File | None = None,
    progress: bool = False,
) -> RunResult:
    """Build and simulate C or assembly files, as `kemsoc run` does.

    `scheme` is one name or several. `defines`, `include_dirs` and `optimisation` are -D, -I and -O.
    Firmware that fails raises RunError, with the cause and what it had printed.
    """
    found = find_schemes(given.names("scheme", scheme))
    chosen = chosen_design(coupling, offload, config, lanes, butterflies, baseline, driver)
    timeline = given.timeline(timeline, chosen)
    settings = runner.Options(
        cycle_limit=given.number("max_cycles", max_cycles, MOST_CYCLES),
        ram_latency=given.ram_latency(ram_latency),
        timeline=Request(of_calls=False) if timeline else None,
    )
    flags = user_firmware.flags(
        choose("optimisation", str(optimisation), user_firmware.OPTIMISATIONS),
        [given.text("a define", macro) for macro in given.several(defines)],
        [given.path("a folder of headers", folder) for folder in given.several(include_dirs)],
    )
    paths = [given.path("a source", source) for source in given.several(sources)]
    program = Program(paths, flags, _hashes(hashes, chosen))
    remarks: list[str] = []
    image = user_firmware.build_image(chosen, found, program, remarks.append)
    on_engine = program.hashes_on_engine(chosen, image)
    chosen = user_firmware.simulated_design(chosen, found, all_units, on_engine)
    warn_of_idle(locals(), [chosen], found, own_firmware=True)
    batches.build_simulators([chosen], observer(progress))
    done = machines.simulate(chosen, image, settings)
    if timeline:
        title = f"{paths[0].name} on {chosen.label}"
        profiling.write_timeline(timeline, {title: done.recordings[0]}, warnings.warn)
    user_firmware.check_units(found, on_engine, done.history)
    done.checked()
    profiles = [] if chosen.is_zynq else [done.whole, *done.calls]
    costs = [{cost.name: cost.cycles for cost in each.by_function(image)} for each in profiles]
    return RunResult(
        stdout=done.console,
        warnings="\n".join(remarks),
        cycles=None if chosen.is_zynq else done.cycles,
        functions=costs[0] if costs else {},
        calls=costs[1:],
    )


@in_turn()
def export(
    schemes: Names,
    *,
    output_dir: File,
    coupling: str = "si",
    bus: str | None = None,
    offload: str | None = None,
    config: str = "medium",
    lanes: int | None = None,
    butterflies: int | None = None,
    hashes: Names | None = None,
    hooks: bool = False,
    force: bool = False,
) -> Path:
    """Write the engine and its C library as `kemsoc export` does, and return the Verilog's path."""
    found = find_schemes(given.names("scheme", schemes))
    folder = given.path("output_dir", output_dir)
    named_bus = None if bus is None else given.text("bus", bus)
    its_bus = interfaces.chosen_bus(given.text("coupling", coupling), named_bus)
    chosen = chosen_design(coupling, offload, config, lanes, butterflies)
    warn_of_idle(locals(), [chosen], found)
    on_engine = _hashes(hashes, chosen)
    return exporting.write(chosen, found, folder, force, on_engine, hooks, its_bus).absolute()


@in_turn()
def asic(
    schemes: Names = DEFAULT_SCHEME,
    *,
    coupling: str = "si",
    offload: str | None = None,
    config: str = "medium",
    lanes: int | Iterable[int] | None = None,
    butterflies: int | Iterable[int] | None = None,
    liberty: File | None = None,
    progress: bool = False,
) -> list[Record]:
    """Estimate the engine as standard cells, and return the records of `kemsoc asic --json`."""
    found = find_schemes(given.names("scheme", schemes))
    designs = asic_records.designs(
        given.text("coupling", coupling),
        None if offload is None else given.text("offload", offload),
        given.text("config", config),
        [given.lanes(count) for count in given.several(lanes)],
        [given.butterflies(count) for count in given.several(butterflies)],
    )
    path = None if liberty is None else given.path("liberty", liberty)
    warn_of_idle(locals(), designs, found)
    return asic_records.records(designs, found, path, observer(progress))


def _hashes(names: Names | None, chosen: Design) -> frozenset[str] | None:
    return None if names is None else library.chosen_hashes(given.names("hash", names), chosen)
