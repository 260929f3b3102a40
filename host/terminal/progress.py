"""Progress on standard error: a live line on a terminal, plain lines elsewhere."""

import sys
import threading

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

from kemsoc.support.parallel import Observer


def observer() -> Observer:
    return _Live() if sys.stderr.isatty() else _Lines()


def say(text: str) -> None:
    # One write, so that lines from different threads stay whole.
    sys.stderr.write(text + "\n")
    sys.stderr.flush()


class _Lines(Observer):
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._done = self._total = 0

    def phase_begins(self, title: str, total: int) -> None:
        self._done, self._total = 0, total
        say(title)

    def task_ends(self, label: str) -> None:
        with self._lock:
            self._done += 1
            say(f"  [{self._done}/{self._total}] {label}")


class _Live(Observer):
    def phase_begins(self, title: str, total: int) -> None:
        self._progress = Progress(
            SpinnerColumn(),
            TextColumn("{task.description}", markup=False),
            MofNCompleteColumn(),
            TimeElapsedColumn(),
            TextColumn("{task.fields[label]}", style="dim", markup=False),
            console=Console(stderr=True),
            transient=True,
        )
        self._task = self._progress.add_task(title, total=total, label="")
        self._progress.start()

    def task_begins(self, label: str) -> None:
        self._progress.update(self._task, label=label)

    def task_ends(self, label: str) -> None:
        self._progress.advance(self._task)

    def phase_ends(self) -> None:
        self._progress.stop()
