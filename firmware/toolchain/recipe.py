"""What goes into one firmware image."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kemsoc.firmware.scheme import Scheme
from kemsoc.firmware.toolchain import generated
from kemsoc.firmware.toolchain.compiler import OPTIMISATION, STRICT
from kemsoc.soc.design import Design
from kemsoc.soc.zynq import memory_map as zynq_map


@dataclass(frozen=True)
class Recipe:
    """One firmware image.

    app        the program's sources and archives, one of which holds main
    files      the text of further headers, by name
    libraries  archives that replace the schemes' own sources, for an outside baseline
    code_gap   a multiple of 4 bytes that the VexRiscv's linker leaves before and after the
               kernels, which moves the code to other lines of the cache
    hashes     those of `library.HASHES` that run on the engine
    has_hooks  the library calls the hooks of call/hooks.h. It also does if `app` defines one
    """

    design: Design
    schemes: Sequence[Scheme]
    app: Sequence[Path]
    ram_bytes: int
    app_flags: Sequence[str] = STRICT
    optimisation: Sequence[str] = OPTIMISATION
    files: Mapping[str, str] = field(default_factory=dict)
    libraries: Sequence[Path] = ()
    code_gap: int = 0
    hashes: frozenset[str] = frozenset()
    has_hooks: bool = False


def generated_files(recipe: Recipe) -> dict[str, str]:
    addresses = {"memory_map.h": zynq_map.c_header()} if recipe.design.is_zynq else {}
    return _files_of(tuple(recipe.schemes)) | addresses | dict(recipe.files)


@functools.lru_cache(maxsize=64)
def _files_of(schemes: tuple[Scheme, ...]) -> dict[str, str]:
    return generated.files(schemes)
