"""One signal's values over time."""

import bisect
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple


class Stretch(NamedTuple):
    """The cycles from `start` up to `end`, in which a signal keeps one value."""

    start: int
    end: int
    value: int


@dataclass
class Wave:
    """The signal changes to `values[i]` in `cycles[i]`. It is known from cycle 0 up to `end`."""

    cycles: list[int] = field(default_factory=list)
    values: list[int] = field(default_factory=list)
    end: int = 0

    def at(self, cycle: int) -> int:
        return self.values[max(0, bisect.bisect_right(self.cycles, cycle) - 1)]

    def stretches(self, start: int = 0, end: int | None = None) -> Iterator[Stretch]:
        """The stretches between the two cycles, with the first and the last cut to fit."""
        end = self.end if end is None else end
        for place in range(max(0, bisect.bisect_right(self.cycles, start) - 1), len(self.cycles)):
            first = max(start, self.cycles[place])
            if first >= end:
                return
            following = self.cycles[place + 1] if place + 1 < len(self.cycles) else end
            yield Stretch(first, min(following, end), self.values[place])

    def pulses(self) -> Iterator[Stretch]:
        """The stretches in which it is not 0."""
        return (stretch for stretch in self.stretches() if stretch.value)

    def falls(self, bit: int, start: int) -> int:
        """The first cycle from `start` on in which this bit is low, or else the end."""
        lows = (each.start for each in self.stretches(start) if not each.value >> bit & 1)
        return next(lows, self.end)
