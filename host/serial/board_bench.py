"""`bench` on a board, which counts cycles but has no profiler."""

import statistics
from collections.abc import Sequence
from functools import partial

from kemsoc.bench.measuring.measure import Record, check_repeated, repeated_job
from kemsoc.bench.measuring.subject import OURS
from kemsoc.firmware import known_answers
from kemsoc.firmware.fitting import unit_sizes
from kemsoc.firmware.kinds.jobs import Result
from kemsoc.firmware.scheme import Scheme
from kemsoc.host.serial.board_client import BoardClient
from kemsoc.host.terminal import output
from kemsoc.sim.analysis.profile import ACTIVITIES
from kemsoc.support.errors import RunError
from kemsoc.support.parallel import Observer, Task, run_tasks

_UNPROFILED = (*(f"{part}_cycles" for part in (*ACTIVITIES, "unit")), "stack_bytes", "code_bytes")


def measure(board: BoardClient, scheme: Scheme, runs: int, observer: Observer) -> list[Record]:
    tasks = [Task(f"count {n}", partial(_sample, board, scheme, n)) for n in range(runs)]
    samples = run_tasks(f"Running {scheme.name} on {board.label}", tasks, observer, board.jobs)
    identity, repeated = board.identity, repeated_job(scheme)
    records: list[Record] = []
    for operation in scheme.operations:
        cycles = [sample.cycles[operation] for sample in samples]
        records.append(
            {
                "scheme": scheme.name,
                "operation": operation,
                "coupling": identity.coupling,
                "offload": identity.offload,
                "config": identity.config,
                **unit_sizes(identity.design, [scheme]),
                "ram_latency": 0,
                "cycles": cycles[0],
                "kind": "measured",
                "implementation": OURS,
                "baseline": identity.baseline,
                **dict.fromkeys(_UNPROFILED),
                "random_cycles": samples[0].random_cycles[operation],
                "runs": runs,
                "min_cycles": min(cycles),
                "median_cycles": statistics.median_low(cycles),
                "max_cycles": max(cycles),
                "source": "simulated board" if identity.simulated else "board",
                "clock_mhz": identity.clock_hz / 1e6,
            }
        )
        if repeated and operation == repeated.operation:
            result = board.test(scheme, repeated.job)
            check_repeated(repeated, result, f"{scheme.name} on {board.label}")
            records[-1] |= repeated.figures(cycles[0], result.cycles[operation])
    return records


def print_tables(board: BoardClient, records: Sequence[Record]) -> None:
    design = board.identity.design
    for name in dict.fromkeys(record["scheme"] for record in records):
        own = [record for record in records if record["scheme"] == name]
        rows = [[r["operation"], f"{r['cycles']:,}", f"{r['random_cycles']:,}"] for r in own]
        title = f"{name} ({design.label}, {output.engine_size(own[0])})"
        output.print_table(title, ["", "cycles", "coins*"], [rows], 1)
    output.print_attempts(records)
    output.print_spread(records)
    print(
        f"Cycles are counted by the CPU of {board.place}, at {board.identity.clock_hz / 1e6:g} MHz,"
        "\nfrom call to return with cold caches, and every answer is checked."
    )


def _sample(board: BoardClient, scheme: Scheme, count: int) -> Result:
    result = board.test(scheme, scheme.kind.workload.known_job(scheme, count))
    if result.refusal:
        raise RunError(f"{board.place} refused count {count}: {result.refusal.reason}")
    answers = known_answers.without_recovered(scheme, count, result.outputs, board.label)
    known_answers.check(scheme, count, answers, board.label)
    return result
