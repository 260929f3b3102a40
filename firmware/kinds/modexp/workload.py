"""One exponentiation by each method, checked against Python's integers."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from kemsoc.firmware.kinds.jobs import Job, Trial, Workload
from kemsoc.firmware.kinds.modexp.kind import DEFAULT_METHOD, METHODS, PREPARATION
from kemsoc.firmware.scheme import Scheme

_FOR_PUBLIC_EXPONENTS = "this method follows the exponent's bits, and is for public ones"


@dataclass(frozen=True)
class Operands:
    """Big-endian numbers. The base is as long as the modulus."""

    modulus: bytes = field(repr=False)
    base: bytes = field(repr=False)
    exponent: bytes = field(repr=False)

    @classmethod
    def of(
        cls, modulus: int, base: int, exponent: int, length: int, exponent_length: int
    ) -> "Operands":
        return cls(
            modulus.to_bytes(length), base.to_bytes(length), exponent.to_bytes(exponent_length)
        )

    def expected(self) -> bytes:
        numbers = map(int.from_bytes, (self.base, self.exponent, self.modulus))
        return int(pow(*numbers)).to_bytes(len(self.modulus))

    def job(self, methods: Sequence[str] = METHODS, offset: int = 0) -> Job:
        return Job([PREPARATION, *methods], vars(self), offset=offset)


def known_operands(scheme: Scheme, count: int, exponent_length: int = 0) -> Operands:
    """Half the exponent's bits are set, the top one too. By default it is as long as the base."""
    length = scheme.sizes["modulus"]
    exponent_length = exponent_length or length

    def draw(purpose: object, size: int) -> int:
        return int.from_bytes(
            hashlib.shake_128(f"{scheme.name} {count} {purpose}".encode()).digest(size)
        )

    modulus = draw("modulus", length) | 1 << (8 * length - 1) | 1
    top = 8 * exponent_length - 1
    ones = sorted(range(top), key=lambda place: draw(place, 8))[: top // 2]
    exponent = sum(1 << place for place in (top, *ones))
    return Operands.of(modulus, draw("base", length) % modulus, exponent, length, exponent_length)


def known_job(scheme: Scheme, count: int) -> Job:
    return known_operands(scheme, count).job()


def answers(_scheme: Scheme, job: Job) -> dict[str, bytes]:
    return dict.fromkeys(METHODS, Operands(**job.inputs).expected())


def trials(scheme: Scheme, method: str, secrets: int) -> Iterator[Trial]:
    """The modulus counts as a secret, as the primes of a key are."""
    first = known_operands(scheme, 0)
    excuse = None if method == DEFAULT_METHOD else _FOR_PUBLIC_EXPONENTS
    yield Trial("", first.job([method]))
    for other in (known_operands(scheme, count) for count in range(1, 1 + secrets)):
        same_exponent = replace(other, exponent=first.exponent)
        yield Trial("another modulus and base", same_exponent.job([method]))
        # The shift changes the number of ones. With the same number, the cycles would be equal.
        exponent = (int.from_bytes(other.exponent) >> 9).to_bytes(len(other.exponent))
        yield Trial("another exponent", replace(first, exponent=exponent).job([method]), excuse)


def boot_job(scheme: Scheme, has_engine: bool) -> tuple[Job, str]:
    """With an engine, the exponent is long enough to use the largest table of powers.

    In software it is short, so that the board boots quickly.
    """
    length = 40 if has_engine else 8
    return known_operands(scheme, 0, length).job(), f" with an exponent of {8 * length} bits"


WORKLOAD = Workload(known_job, answers, trials, boot_job)
