"""The software back end, built as shared libraries for this computer."""

import ctypes
import functools
import shutil
import sys
from pathlib import Path

from kemsoc.firmware import family
from kemsoc.firmware.scheme import Scheme
from kemsoc.firmware.toolchain import compiler, generated, kernels, macros, source_tree
from kemsoc.firmware.toolchain.compiler import SOURCES
from kemsoc.support import cache, tools

_LIBRARY = "kemsoc.so"
_FLAGS = ("-std=gnu11", "-O2", "-fPIC", *compiler.STRICT)


def of_scheme(scheme: Scheme) -> ctypes.CDLL:
    """Each scheme has its own, so that a broken one leaves the others alone."""
    return _loaded(scheme, source_tree.scheme_digest(scheme))


def of_kernels() -> ctypes.CDLL:
    return ctypes.CDLL(str(_kernels() / _LIBRARY))


@functools.cache
def _loaded(scheme: Scheme, digest: str) -> ctypes.CDLL:
    def make(folder: Path) -> None:
        generated.write_files(folder, files)
        inputs = [
            *source_tree.scheme_sources(scheme),
            "kem_schemes.c",
            *sorted(compiled.glob("*.o")),
        ]
        options = [*macros.scheme_flags(scheme), *map(str, inputs), *_link_options()]
        with compiler.blaming_the_user(lambda: family.is_users(scheme)):
            _gcc(folder, scheme.name, *options)

    files, compiled = generated.files([scheme]), _kernels()
    key = cache.digest(compiled.name, digest, repr(files))
    return ctypes.CDLL(str(cache.cached("native", key, make) / _LIBRARY))


def _kernels() -> Path:
    """Their objects, and a library of them alone."""

    def compile_into(folder: Path, source: Path) -> None:
        _gcc(folder, source.name, "-c", str(source), "-o", "kernel.o")

    def make(folder: Path) -> None:
        objects = []
        settings = cache.digest(Path(__file__), repr(_FLAGS), tools.version("gcc"))
        for number, entry in enumerate(
            kernels.compile_each(kernels.sources(), settings, compile_into)
        ):
            objects.append(f"{number}.o")
            shutil.copy(entry / "kernel.o", folder / objects[-1])
        _gcc(folder, "the reference", *objects, *_link_options())

    key = cache.digest(source_tree.sources_digest(), tools.version("gcc"))
    return cache.cached("native", key, make)


def _link_options() -> list[str]:
    """A missing function must fail the link, and not the first call to it."""
    # Apple's linker does that unasked, and refuses GNU's option.
    strict = [] if sys.platform == "darwin" else ["-Wl,--no-undefined"]
    return ["-shared", *strict, "-o", _LIBRARY]


def _gcc(folder: Path, what: str, *options: str) -> None:
    command = [tools.require("gcc"), *_FLAGS, "-I.", f"-I{SOURCES}", *options]
    tools.run(command, what=f"compiling {what}", cwd=folder)
