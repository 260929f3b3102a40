"""The object files that many programs share, and that therefore come from the cache."""

import functools
import shutil
from collections.abc import Sequence
from pathlib import Path

from kemsoc.firmware import family
from kemsoc.firmware.fitting import capacity_needed
from kemsoc.firmware.scheme import Scheme
from kemsoc.firmware.toolchain import compiler, kernels, libc
from kemsoc.firmware.toolchain.compiler import (
    LINES_ONLY,
    OPTIMISATION,
    SOURCES,
    STRICT,
    blaming_the_user,
    compile_sources,
)
from kemsoc.firmware.toolchain.cpus import VEXRISCV, Target, archive, compiler_version, target_of
from kemsoc.firmware.toolchain.generated import write_files
from kemsoc.firmware.toolchain.macros import design_flags, hook_flags, link_flags, scheme_flags
from kemsoc.firmware.toolchain.recipe import Recipe, generated_files
from kemsoc.firmware.toolchain.source_tree import (
    compiled_schemes,
    scheme_digest,
    scheme_sources,
    sources_digest,
)
from kemsoc.soc import couplings
from kemsoc.support import cache


def all_but_the_app(recipe: Recipe, folder: Path) -> list[str]:
    """Put the objects of the schemes, the link and the platform into `folder`, and name them."""
    design, objects = recipe.design, functools.partial(cached_objects, recipe, folder)
    platform = SOURCES / "platforms" / target_of(design).name
    names, flags = [], design_flags(recipe)
    for scheme in [] if recipe.libraries else compiled_schemes(recipe.schemes):
        with blaming_the_user(functools.partial(family.is_users, scheme)):
            own_flags = [*design_flags(recipe, scheme), *scheme_flags(scheme)]
            names += objects(f"{scheme.name}.", scheme_sources(scheme), own_flags, recipe.schemes)
    common = [*_link_sources(recipe), *sorted(platform.glob("*.S"))]
    # This is rounded up to a build's capacity, so that schemes share these objects.
    capacity = f"-DENGINE_CAPACITY_NEEDED={capacity_needed(recipe.schemes)}"
    names += objects("link", common, [*link_flags(design), *hook_flags(recipe), capacity], [])
    support = [platform / "platform.c", Path("kem_schemes.c")]
    return names + objects("support", support, flags, recipe.schemes)


def _link_sources(recipe: Recipe) -> list[Path]:
    link = couplings.BY_NAME[recipe.design.coupling].link
    names = link.sources if link else ()
    own = (SOURCES / "links" / name.format(driver=recipe.design.driver) for name in names)
    # libkernels.a has a run.c without an engine and without hooks. This copy takes its place.
    return [SOURCES / "call" / "run.c", *own] if link or recipe.has_hooks else []


def cached_objects(
    recipe: Recipe,
    folder: Path,
    tag: str,
    sources: Sequence[Path],
    flags: Sequence[str],
    schemes: Sequence[Scheme],
) -> list[str]:
    """Put the objects into `folder`. They come from the cache, since many programs share them."""
    target = target_of(recipe.design)
    headers = generated_files(Recipe(recipe.design, schemes, [], ram_bytes=0))
    flags = [*recipe.optimisation, *flags, *STRICT]
    flags += [] if any(map(family.is_users, schemes)) else [LINES_ONLY]

    def make(entry: Path) -> None:
        write_files(entry, headers)
        compile_sources(entry, sources, flags, tag, target=target)

    settings = repr((tag, flags, headers, compiler_version(target)))
    key = cache.digest(sources_digest(), settings, *map(scheme_digest, schemes))
    found = sorted(cache.cached("objects", key, make).glob("*.o"))
    return [Path(shutil.copy(item, folder)).name for item in found]


def compiled_kernels(files: Sequence[Path], target: Target = VEXRISCV) -> list[Path]:
    """For each file, a folder with its object and GCC's graph of its calls and stack frames."""
    flags = [*OPTIMISATION, *STRICT, LINES_ONLY, "-fcallgraph-info=su"]

    def compile_into(folder: Path, source: Path) -> None:
        compile_sources(folder, [source], flags, "kernel", target=target)

    commands = (Path(__file__), Path(compiler.__file__))
    versions = (compiler_version(target), libc.version())
    settings = cache.digest(*commands, repr(target.flags), *versions, libc.CONFIGURATION)
    return kernels.compile_each(files, settings, compile_into)


def kernel_archive(target: Target) -> Path:
    def make(folder: Path) -> None:
        sources = [*kernels.sources(), *sorted(SOURCES.glob("platforms/libc/*.c"))]
        objects = []
        for number, entry in enumerate(compiled_kernels(sources, target)):
            objects.append(f"kernel{number}.o")
            shutil.copy(entry / "kernel0.o", folder / objects[-1])
        archive(folder, "libkernels.a", objects, target)

    key = cache.digest(sources_digest(), compiler_version(target))
    return cache.cached("kernels", key, make) / "libkernels.a"
