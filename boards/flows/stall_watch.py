"""Detect from nextpnr's log that its router has stalled. The router never gives up by itself."""

import re
import time
from collections.abc import Callable
from pathlib import Path

PATIENCE_MINUTES = 15
# What is left to do: router1's remaining arcs, or router2's overused wires. Late nets do not count:
# router2 gives up on them after 1,500 rounds, and the clock that it reports says whether to go on.
_WORK_LEFT = re.compile(
    r"^Info: +(?:\d+ \|[\d ]+\|[\d ]+\| *(\d+)\||iter=.* overused=(\d+) )", re.M
)


class StallWatch:
    """A stall is PATIENCE_MINUTES in which the work left reaches neither a new low nor zero."""

    def __init__(self, log: Path, clock: Callable[[], float] = time.monotonic) -> None:
        self.stalled = False
        self._log, self._clock = log, clock
        self._progress: tuple[int, int] | None = None
        self._since = clock()

    def check(self) -> bool:
        text = self._log.read_text(errors="replace") if self._log.exists() else ""
        left = [int(arcs or wires) for arcs, wires in _WORK_LEFT.findall(text)]
        progress = (min(left, default=0), left.count(0))
        # Placing comes before the first figure, and timing analysis after the last.
        if progress != self._progress or not any(left[-1:]):
            self._progress, self._since = progress, self._clock()
        self.stalled = self._clock() - self._since > 60 * PATIENCE_MINUTES
        return self.stalled
