"""Many measurements at once: builds first, then simulations, each in parallel."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from kemsoc.bench.measuring import measure
from kemsoc.bench.measuring.measure import Record
from kemsoc.bench.measuring.subject import Subject
from kemsoc.firmware.fitting import equipped
from kemsoc.firmware.scheme import Scheme
from kemsoc.sim import simulators
from kemsoc.sim.job import Call
from kemsoc.sim.zynq import programs, timing
from kemsoc.soc.design import TUNED, Design
from kemsoc.support.parallel import Observer, Task, run_tasks

# A label for the progress display, and a function that builds the firmware to measure.
Plan = tuple[str, Callable[[], Subject]]


class Sampled(NamedTuple):
    """`samples` has each operation's call, for every count that was run."""

    subject: Subject
    samples: list[dict[str, Call]]


def our_plans(schemes: Sequence[Scheme], designs: Sequence[Design]) -> list[Plan]:
    return [
        (f"{scheme.name} for {design.label}", partial(measure.our_subject, design, scheme))
        for scheme in schemes
        for design in designs
    ]


def build_simulators(
    designs: Sequence[Design],
    observer: Observer,
    variant: simulators.Variant = simulators.Variant.FAST,
) -> None:
    """Build those that are not cached. The designs must already have passed through `equipped`."""
    hardware = dict.fromkeys(
        simulators.hardware_of(design) for design in designs if not design.is_zynq
    )
    tasks = [
        Task(f"the {item.coupling} SoC", partial(simulators.simulator, item, variant))
        for item in hardware
        if not simulators.is_built(item, variant)
    ]
    zynqs = (
        replace(simulators.hardware_of(d), driver=TUNED)
        for d in designs
        if d.is_zynq and d.has_engine
    )
    tasks += [
        Task("the Zynq's logic", partial(programs.logic, item))
        for item in dict.fromkeys(zynqs)
        if not programs.is_built(item)
    ]
    if any(design.is_zynq for design in designs):
        programs.unicorn_folder()  # fail before the slow builds
    run_tasks("Building simulators (once)", tasks, observer)


def measure_all(
    plans: Sequence[Plan], runs: int, observer: Observer, times: timing.Model = timing.ASSUMED
) -> list[Record]:
    sampled = sample_all(plans, runs, observer)
    return [record for item in sampled for record in measure.records(*item, times)]


def sample_all(
    plans: Sequence[Plan], runs: int, observer: Observer, by_chance: bool = False
) -> list[Sampled]:
    """`by_chance` leaves out a count 0 that was chosen to pass at its first attempt."""

    def counts(scheme: Scheme) -> range:
        first = 1 if by_chance and scheme.kind.workload.repeated else 0
        return range(first, first + runs)

    subjects = run_tasks("Building firmware", [Task(*plan) for plan in plans], observer)
    build_simulators([equipped(item.design, item.scheme) for item in subjects], observer)

    tasks = [
        Task(f"{subject.label}, count {count}", partial(measure.sample, subject, count))
        for subject in subjects
        for count in counts(subject.scheme)
    ]
    samples = run_tasks("Simulating", tasks, observer)
    return [Sampled(item, samples[place * runs :][:runs]) for place, item in enumerate(subjects)]
