"""Running independent tasks on all cores."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from typing import Generic, NamedTuple, TypeVar

from kemsoc.support import tools

Result = TypeVar("Result")


class Task(NamedTuple, Generic[Result]):
    label: str
    work: Callable[[], Result]


class Observer:
    """Hears of progress, from any thread. This one keeps quiet."""

    def phase_begins(self, title: str, total: int) -> None:
        pass

    def task_begins(self, label: str) -> None:
        pass

    def task_ends(self, label: str) -> None:
        pass

    def phase_ends(self) -> None:
        pass


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_tasks(
    title: str, tasks: Sequence[Task[Result]], observer: Observer, jobs: int | None = None
) -> list[Result]:
    """Return the results in order. The first failure stops the other tasks, and is raised.

    Threads are enough, because the work is done by other programs.
    """
    if not tasks:
        return []

    def perform(task: Task[Result]) -> Result:
        observer.task_begins(task.label)
        result = task.work()
        observer.task_ends(task.label)
        return result

    observer.phase_begins(title, len(tasks))
    pool = ThreadPoolExecutor(jobs or core_count())
    try:
        futures = [pool.submit(perform, task) for task in tasks]
        done, _ = wait(futures, return_when=FIRST_EXCEPTION)
        return [future.result() for future in futures if future in done]
    except BaseException:
        with tools.children_stopped():
            pool.shutdown(cancel_futures=True)
        raise
    finally:
        pool.shutdown()
        observer.phase_ends()
