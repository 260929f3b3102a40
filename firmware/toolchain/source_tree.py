"""Which C files a build compiles, and their digests for the cache."""

import functools
from collections.abc import Iterable, Sequence
from pathlib import Path

from kemsoc.firmware import family
from kemsoc.firmware.kinds.description import Kind
from kemsoc.firmware.scheme import Scheme
from kemsoc.firmware.toolchain import libc
from kemsoc.firmware.toolchain.compiler import SOURCES
from kemsoc.firmware.toolchain.generated import write_files
from kemsoc.firmware.toolchain.macros import scheme_flags
from kemsoc.support import cache


def app_sources(*names: str, kinds: Iterable[Kind] = ()) -> list[Path]:
    """These files of apps/, with the code that measures the operations of these kinds."""
    calls = (path for kind in kinds for path in kind.folder.glob("calls.c"))
    return [*(SOURCES / "apps" / f"{name}.c" for name in (*names, "operation")), *calls]


def scheme_sources(scheme: Scheme) -> list[Path]:
    folder = _readable(scheme.folder) if family.is_users(scheme) else scheme.folder
    own = [folder / name for name in scheme.sources] or sorted(folder.glob("[!.]*.c"))
    return [*own, *public_functions(scheme)]


def public_functions(scheme: Scheme) -> list[Path]:
    """The source that wraps a scheme's functions in call/guard.h, if its kind has one."""
    return list(scheme.kind.folder.glob("api.c"))


def _readable(folder: Path) -> Path:
    """The folder itself, or a UTF-8 copy if GCC cannot read the encoding of its files."""
    texts = family.c_texts(folder)
    if not any(b"\0" in (folder / name).read_bytes() for name in texts):
        return folder
    return cache.cached(
        "family", cache.digest(repr(texts)), lambda entry: write_files(entry, texts)
    )


def compiled_schemes(schemes: Sequence[Scheme]) -> list[Scheme]:
    """Where a kind's schemes share their code, only the first is compiled."""
    firsts = {scheme.kind: scheme for scheme in reversed(schemes)}
    return [s for s in schemes if not s.kind.shares_code or s is firsts[s.kind]]


@functools.cache
def sources_digest() -> str:
    return cache.digest(SOURCES, libc.version())


def scheme_digest(scheme: Scheme) -> str:
    """A digest of the scheme's inputs that neither `sources_digest` nor generated files cover."""
    own = {} if scheme.folder.is_relative_to(SOURCES) else family.c_files(scheme.folder)
    settings = (scheme_flags(scheme), scheme.sources, scheme.family, list(own))
    return cache.digest(repr(settings), *own.values(), *family.included_files(own.values()))
