"""One exponentiation by each method, checked against Python's integers."""

from kemsoc.bench.subject import Subject
from kemsoc.firmware.powers import known_power
from kemsoc.sim.job import Call
from kemsoc.sim.modexp_job import METHODS, run_power
from kemsoc.support.errors import RunError


def sample(subject: Subject, count: int) -> dict[str, Call]:
    power = known_power(subject.scheme, count)
    outcome = run_power(subject.design, subject.scheme, power, image=subject.image)
    expected = power.expected()
    for method in METHODS:
        if outcome.powers.get(method) != expected:
            raise RunError(f"wrong answer from {subject.label}: {method}, count {count}")
    return {method: outcome.calls[method] for method in METHODS}
