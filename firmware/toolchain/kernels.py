"""The portable C that depends on no build choice. An edit recompiles only the files it reaches."""

import functools
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from kemsoc.firmware.toolchain.compiler import SOURCES
from kemsoc.support import cache
from kemsoc.support.parallel import Observer, Task, run_tasks

_INCLUDE = re.compile(rb'(?m)^\s*#\s*include\s*"(.+?)"')


def sources() -> list[Path]:
    patterns = ("ops/**/*.c", "random/*.c", "call/*.c")
    return [source for pattern in patterns for source in sorted(SOURCES.glob(pattern))]


def compile_each(
    files: Sequence[Path], settings: str, compile_into: Callable[[Path, Path], None]
) -> list[Path]:
    """For each file, the cached folder that `compile_into(folder, file)` has filled.

    `settings` is a digest of everything outside the firmware tree that shapes an object.
    """

    def compiled(source: Path) -> Path:
        inputs = sorted(_with_headers(source))
        names = repr([str(path.relative_to(SOURCES)) for path in (source, *inputs)])
        key = cache.digest(settings, names, *inputs)
        return cache.cached("kernel", key, lambda folder: compile_into(folder, source))

    tasks = [Task("", functools.partial(compiled, source)) for source in files]
    return run_tasks("Compiling the kernels", tasks, Observer())


def _with_headers(source: Path) -> set[Path]:
    """The file and all that it may include from the tree, under any condition."""
    found, unread = {source}, [source]
    while unread:
        fresh = _included_by(unread.pop()) - found
        found |= fresh
        unread += fresh
    return found


@functools.cache
def _included_by(file: Path) -> set[Path]:
    names = (name.decode() for name in _INCLUDE.findall(file.read_bytes()))
    places = (folder / name for name in names for folder in (file.parent, SOURCES))
    return {Path(os.path.normpath(path)) for path in places if path.is_file()}
