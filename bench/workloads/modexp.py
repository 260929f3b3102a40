"""One exponentiation by each method, checked against Python's integers."""

from dataclasses import replace

from kemsoc.bench.measuring.subject import Subject, Trial
from kemsoc.firmware.powers import DEFAULT_METHOD, Power, known_power
from kemsoc.sim.job import Call
from kemsoc.sim.modexp_job import METHODS, run_power
from kemsoc.sim.runner import Options, Run
from kemsoc.support.errors import RunError

_FOR_PUBLIC_EXPONENTS = "this method follows the exponent's bits, and is for public ones"


def sample(subject: Subject, count: int) -> dict[str, Call]:
    power = known_power(subject.scheme, count)
    outcome = run_power(subject.design, subject.scheme, power, image=subject.image)
    expected = power.expected()
    for method in METHODS:
        if outcome.powers.get(method) != expected:
            raise RunError(f"wrong answer from {subject.label}: {method}, count {count}")
    return {method: outcome.calls[method] for method in METHODS}


def trials(subject: Subject, method: str, secrets: int) -> list[Trial]:
    """The modulus counts as a secret, as the primes of a key are."""
    design, scheme, image = subject.design, subject.scheme, subject.image

    def trial(varied: str, power: Power, excuse: str | None = None) -> Trial:
        def run(options: Options) -> Run:
            return run_power(design, scheme, power, [method], image, options=options).run

        return Trial(varied, run, excuse)

    first = known_power(scheme, 0)
    excuse = None if method == DEFAULT_METHOD else _FOR_PUBLIC_EXPONENTS
    found = [trial("", first)]
    for other in (known_power(scheme, count) for count in range(1, 1 + secrets)):
        # Of another weight, or the cycles alone would be equal.
        exponent = (int.from_bytes(other.exponent) >> 9).to_bytes(len(other.exponent))
        found.append(trial("another modulus and base", replace(other, exponent=first.exponent)))
        found.append(trial("another exponent", replace(first, exponent=exponent), excuse))
    return found
