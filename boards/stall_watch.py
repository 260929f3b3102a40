"""Telling from nextpnr's log that its router has stalled, since it never gives up by itself."""

import re
import time
from collections.abc import Callable
from pathlib import Path

PATIENCE_MINUTES = 15
# What is left to do: router1's remaining arcs, or router2's overused wires and late nets.
_WORK_LEFT = re.compile(
    r"^Info: +(?:\d+ \|[\d ]+\|[\d ]+\| *(\d+)\||iter=.* overused=(\d+) .*tmgfail=(\d+) )", re.M
)


class StallWatch:
    """The router has stalled once its work left has reached no new low for PATIENCE_MINUTES."""

    def __init__(self, log: Path, clock: Callable[[], float] = time.monotonic) -> None:
        self.stalled = False
        self._log, self._clock = log, clock
        self._least: int | None = None
        self._since = clock()

    def check(self) -> bool:
        text = self._log.read_text(errors="replace") if self._log.exists() else ""
        left = (sum(int(count or 0) for count in counts) for counts in _WORK_LEFT.findall(text))
        least = min(left, default=None)
        # Placing comes before the first figure, and timing analysis after the last.
        if least != self._least or not least:
            self._least, self._since = least, self._clock()
        self.stalled = self._clock() - self._since > 60 * PATIENCE_MINUTES
        return self.stalled
