"""Many measurements at once: builds first, then simulations, each in parallel."""

from collections.abc import Callable, Sequence
from functools import partial

from kemsoc.bench import measure
from kemsoc.bench.measure import Record, Subject
from kemsoc.firmware.catalogue import equipped
from kemsoc.sim import model
from kemsoc.soc.design import Design
from kemsoc.support.parallel import Observer, Task, run_tasks

# A label, and the function that builds what it names.
Plan = tuple[str, Callable[[], Subject]]


def build_simulators(
    designs: Sequence[Design], observer: Observer, variant: model.Variant = model.Variant.FAST
) -> None:
    """Each design must have the units that it will run with: see `equipped`."""
    hardware = dict.fromkeys(model.hardware_of(design) for design in designs)
    tasks = [
        Task(f"the {item.coupling} SoC", partial(model.simulator, item, variant))
        for item in hardware
        if not model.is_built(item, variant)
    ]
    run_tasks("Building simulators (once)", tasks, observer)


def measure_all(plans: Sequence[Plan], runs: int, observer: Observer) -> list[Record]:
    subjects = run_tasks("Building firmware", [Task(*plan) for plan in plans], observer)
    build_simulators([equipped(item.design, item.scheme) for item in subjects], observer)

    tasks = [
        Task(f"{subject.label}, count {count}", partial(measure.sample, subject, count))
        for subject in subjects
        for count in range(runs)
    ]
    samples = run_tasks("Simulating", tasks, observer)
    return [
        record
        for place, subject in enumerate(subjects)
        for record in measure.records(subject, samples[place * runs :][:runs])
    ]
