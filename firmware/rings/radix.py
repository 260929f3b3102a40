"""NTRU Prime's encodings as passes, for `radix_code` in ops/radix.h."""

from collections.abc import Sequence
from typing import NamedTuple

# The tree sheds bytes from a merged number until its radix is below this.
_TREE_LIMIT = 1 << 14


class Pass(NamedTuple):
    """One pass of an encoding, which merges `digit_count` digits into groups of `digits` each.

    Each group emits ("sheds") its lowest `shed` bytes, and the rest is a digit of the next pass.
    The last digit has its own radix, and the last group its own number of bytes.
    """

    digit_count: int
    radix: int
    last_radix: int
    digits: int
    shed: int
    last_shed: int

    @property
    def groups(self) -> int:
        return -(-self.digit_count // self.digits)

    @property
    def last_digits(self) -> int:
        return (self.digit_count - 1) % self.digits + 1

    @property
    def length(self) -> int:
        return (self.groups - 1) * self.shed + self.last_shed


def groups(count: int, radix: int, digits: int, size: int, last_size: int) -> list[Pass]:
    """The encoding of round 1: a single pass, in which each group fills `size` bytes."""
    return [Pass(count, radix, radix, digits, size, last_size)]


def tree(count: int, radix: int) -> list[Pass]:
    """The encoding of round 3: merge neighbours until one number is left, and emit all of it."""
    passes, last = [], radix
    while count > 1:
        shed, next_radix = _shed(radix * radix, _TREE_LIMIT)
        last_shed, next_last = (0, last) if count % 2 else _shed(radix * last, _TREE_LIMIT)
        passes.append(Pass(count, radix, last, 2, shed, last_shed))
        count, radix, last = passes[-1].groups, next_radix, next_last
    shed, _ = _shed(last, 2)
    return [*passes, Pass(1, last, last, 1, shed, shed)]


def length(passes: Sequence[Pass]) -> int:
    return sum(step.length for step in passes)


def c_initialiser(passes: Sequence[Pass]) -> str:
    def members(step: Pass) -> str:
        sizes = step.digit_count, step.groups, step.length, step.radix, step.last_radix
        shape = step.digits, step.shed, step.last_digits, step.last_shed
        return "{" + ",".join(map(str, sizes + shape)) + "}"

    return f"{{{length(passes)},{len(passes)},{{{','.join(map(members, passes))}}}}}"


def _shed(radix: int, limit: int) -> tuple[int, int]:
    """The bytes that bring a radix below the limit, and the radix that is left."""
    count = 0
    while radix >= limit:
        count, radix = count + 1, -(-radix // 256)
    return count, radix
