"""The errors that reach the user as a message and an exit status."""

import difflib
import re
from collections.abc import Iterable


class KemsocError(Exception):
    """An expected failure, whose text is all that the user needs to see."""

    exit_status = 1


class UsageError(KemsocError):
    """Bad usage or bad input."""

    exit_status = 2


class RunError(KemsocError):
    """A wrong answer, or a failed run or build."""

    exit_status = 1


class DiskFullError(RunError):
    """Work failed for lack of room, and through no fault of its tool or its input."""


class ToolError(RunError):
    """An outside program failed. `status` is its own, and negative for a signal."""

    def __init__(self, message: str, status: int = 1) -> None:
        super().__init__(message)
        self.status = status


def choose(kind: str, name: str, known: Iterable[str]) -> str:
    """Return `name` if it is known; otherwise raise an error that lists the near names."""
    names = list(known)
    if name in names:
        return name
    if near := _near_names(name, names):
        raise UsageError(f"unknown {kind} {name!r}; did you mean {' or '.join(near)}?")
    raise UsageError(f"unknown {kind} {name!r}; choose from {', '.join(names)}")


def _near_names(name: str, names: list[str]) -> list[str]:
    """The closest class of match that has members: same letters, then substrings, then typos."""
    wanted = _letters(name)
    if not wanted:
        return []
    letters = {known: _letters(known) for known in names}
    typos = difflib.get_close_matches(wanted, letters.values())
    return (
        [known for known in names if letters[known] == wanted]
        or [known for known in names if wanted in letters[known]]
        or [known for typo in typos for known in names if letters[known] == typo]
    )


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())
