"""A family of schemes is one folder: its description, its C sources and its known answers."""

import functools
import os
import re
import sys
import traceback
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from kemsoc.firmware.scheme import Scheme
from kemsoc.firmware.scheme_checks import is_sequence_of, problems
from kemsoc.support import files
from kemsoc.support.errors import UsageError

BUILT_IN = Path(__file__).with_name("schemes")
VARIABLE = "KEMSOC_FAMILIES"
DESCRIPTION = "family.py"
SIZE_LIMIT = 16 * 2**20

_INCLUDE = re.compile(r'(?m)^\s*#\s*include\s*"(.+?)"')
_C_SUFFIXES = (".c", ".h", ".inc")


class Family(NamedTuple):
    """Lists show families by `place`, and those without one last."""

    place: float
    schemes: tuple[Scheme, ...]


def built_in() -> list[Family]:
    # A change of branch can leave a folder with nothing but __pycache__ in it.
    folders = sorted({path.parent for path in BUILT_IN.glob("[!._]*/[!._]*")})
    return sorted(map(load, folders), key=lambda family: family.place)


def users() -> list[Family]:
    """The families that the environment names, read afresh so that edits are noticed."""
    entries = filter(None, os.environ.get(VARIABLE, "").split(os.pathsep))
    folders = dict.fromkeys(Path(os.path.realpath(os.path.expanduser(e))) for e in entries)
    for folder in folders:
        if not os.path.isdir(folder):
            raise UsageError(f"${VARIABLE} names {folder}, which is not a folder")
    return [load(folder) for folder in folders if folder.parent != BUILT_IN.resolve()]


def is_users(scheme: Scheme) -> bool:
    return scheme.folder.parent != BUILT_IN


def c_files(folder: Path) -> dict[str, Path]:
    """Sources and headers, by their path within the folder."""
    found = (path for path in sorted(folder.rglob("[!.]*")) if path.suffix in _C_SUFFIXES)
    return {path.relative_to(folder).as_posix(): path for path in found if path.is_file()}


def included_files(sources: Iterable[Path]) -> list[Path]:
    """What these files include by a path, directly or not. It may lie outside their folder."""
    found: list[Path] = []
    unread = list(sources)
    while unread:
        source = unread.pop()
        for name in _INCLUDE.findall(files.read_text(source, SIZE_LIMIT, "source file")):
            if (path := (source.parent / name).resolve()).is_file() and path not in found:
                found.append(path)
                unread.append(path)
    return found


def borrowed_headers(folder: Path) -> list[Path]:
    """The headers of each built-in family that this one includes as "schemes/FAMILY/NAME.h"."""
    names = (name for text in c_texts(folder).values() for name in _INCLUDE.findall(text))
    lenders = {(BUILT_IN.parent / name).parent for name in names}
    return sorted(path for each in lenders if each.parent == BUILT_IN for path in each.glob("*.h"))


def c_texts(folder: Path) -> dict[str, str]:
    found = c_files(folder).items()
    return {name: files.read_text(path, SIZE_LIMIT, "source file") for name, path in found}


def load(folder: Path) -> Family:
    path = folder / DESCRIPTION
    if not os.path.lexists(path):
        raise UsageError(f"{folder} is not a family of schemes: it has no {DESCRIPTION}")
    names = _execute(path, files.read_text(path, SIZE_LIMIT, "description"))
    listed, place = names.get("SCHEMES"), names.get("PLACE", float("inf"))
    if not (listed and is_sequence_of(listed, Scheme)):
        raise UsageError(f"{path} must set SCHEMES to a list of one or more Scheme")
    if not isinstance(place, int | float):
        raise UsageError(f"{path}: PLACE must be a number")
    schemes = [replace(scheme, folder=folder) for scheme in listed]
    for scheme in schemes:
        if problem := next(problems(scheme), None):
            raise UsageError(f"{path}, scheme {scheme.name!r}: {problem}")
    tidy = (replace(s, units=frozenset(s.units), sources=tuple(s.sources)) for s in schemes)
    return Family(place, tuple(tidy))


@functools.cache
def _execute(path: Path, text: str) -> dict[str, Any]:
    """Run a description. An import would write bytecode into its folder, and miss later edits."""
    module = ModuleType(f"kemsoc_family_{path.parent.name}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # dataclasses look their module up
    try:
        exec(compile(text, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        line, cause = (lines or [1])[-1], str(error)
        if isinstance(error, SyntaxError) and error.filename == str(path):
            line, cause = error.lineno, error.msg
        raise UsageError(f"{path}, line {line}: {type(error).__name__}: {cause}") from None
    return vars(module)
