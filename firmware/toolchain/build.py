"""Link firmware for the VexRiscv SoC or the Zynq."""

import copy
import functools
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from kemsoc.firmware import family
from kemsoc.firmware.scheme import Scheme
from kemsoc.firmware.toolchain import libc, library
from kemsoc.firmware.toolchain.compiler import SOURCES, Warn, blaming_the_user, compile_sources
from kemsoc.firmware.toolchain.cpus import compiler_version, target_of
from kemsoc.firmware.toolchain.generated import write_files
from kemsoc.firmware.toolchain.image import Image
from kemsoc.firmware.toolchain.macros import as_flags, design_flags
from kemsoc.firmware.toolchain.objects import all_but_the_app, cached_objects, kernel_archive
from kemsoc.firmware.toolchain.recipe import Recipe, generated_files
from kemsoc.firmware.toolchain.source_tree import scheme_digest, sources_digest
from kemsoc.soc import memory_map
from kemsoc.soc.design import Design
from kemsoc.support import cache, tools
from kemsoc.support.errors import ToolError

# _run_linker reads the linker's messages, so they must not be translated.
_ENGLISH = {"LC_ALL": "C"}


def build(recipe: Recipe) -> Image:
    """Build from the cache. All of `recipe.app` and its headers must lie in the firmware tree."""
    key = cache.digest(
        sources_digest(),
        compiler_version(target_of(recipe.design)),
        repr((design_flags(recipe), recipe.app_flags, recipe.optimisation, recipe.ram_bytes)),
        repr((recipe.code_gap, sorted(recipe.hashes))),
        repr(sorted(generated_files(recipe).items())),
        *map(scheme_digest, recipe.schemes),
        *recipe.app,
        *recipe.libraries,
    )
    folder = cache.cached("firmware", key, lambda folder: _link(recipe, folder))
    return copy.copy(_parsed((folder / "firmware.elf").read_bytes()))


@functools.lru_cache(maxsize=32)
def _parsed(elf: bytes) -> Image:
    return Image(elf)


def build_afresh(recipe: Recipe, warn: Warn = None) -> Image:
    """Build a user's program, whose headers may be anywhere and so cannot be tracked."""
    with cache.plain_workdir() as folder:
        _link(recipe, folder, warn, is_users_app=True)
        return Image((folder / "firmware.elf").read_bytes())


def section_bytes(design: Design, scheme: Scheme) -> dict[str, int]:
    """The text, data and bss of a scheme's reported functions and all that they call.

    randombytes is left out, and constants count as text.
    """
    target = target_of(design)
    functions = (scheme.kind.operations[name].function for name in scheme.operations)
    roots = [f"-u{scheme.identifier}_{function}" for function in functions]
    with cache.plain_workdir() as folder:
        recipe = Recipe(design, [scheme], [], ram_bytes=0)
        objects = all_but_the_app(recipe, folder)
        command = [target.tool("gcc"), *target.flags, *target.link_flags, "-nostdlib", *roots]
        command += ["-Wl,--gc-sections,--entry=0"]
        command += ["-Wl,--wrap=randombytes,--unresolved-symbols=ignore-all"]
        _run_linker([*command, "-o", "kem.elf", *objects], recipe, folder)
        table = tools.run([target.tool("size"), "kem.elf"], what="sizing", cwd=folder)
    return dict(zip(("text", "data", "bss"), map(int, table.splitlines()[1].split()), strict=False))


def _link(recipe: Recipe, folder: Path, warn: Warn = None, is_users_app: bool = False) -> None:
    target = target_of(recipe.design)
    write_files(folder, generated_files(recipe))
    # The first scheme with an api.h has NIST's plain names.
    first = next((s for s in recipe.schemes if s.kind.api_header), recipe.schemes[0])
    flags = [*recipe.optimisation, *design_flags(recipe), f"-I{first.name}"]
    archives = [str(path) for path in recipe.app if path.suffix == ".a"]
    sources = [path for path in recipe.app if path.suffix != ".a"]
    with blaming_the_user(lambda: is_users_app):
        app = compile_sources(folder, sources, [*flags, *recipe.app_flags], "app", warn, target)
    if library.names_a_hook(folder / name for name in [*app, *archives]):
        recipe = replace(recipe, has_hooks=True)
    objects = all_but_the_app(recipe, folder)

    command = [target.tool("gcc"), *target.flags, *recipe.optimisation, "-nostdlib"]
    command += [*target.link_flags, "-T", str(SOURCES / "platforms" / target.name / "link.ld")]
    command += [
        f"-Wl,--defsym=ram_base={memory_map.RAM_BASE},--defsym=ram_bytes={recipe.ram_bytes}",
        f"-Wl,--defsym=code_gap={recipe.code_gap}",
    ]
    command += [] if is_users_app else [libc.SMALL_PRINTF]

    def link(*inputs: str) -> None:
        _run_linker([*command, "-o", "firmware.elf", *inputs], recipe, folder)

    def is_theirs() -> bool:
        if any(map(family.is_users, recipe.schemes)):
            return True
        if is_users_app:
            # Link without the user's program. This raises if the fault is in our own code.
            link(*objects, "-Wl,--defsym=main=_start")
        return is_users_app

    with blaming_the_user(is_theirs):
        link("-Wl,--gc-sections", *objects, *app, "-Wl,--start-group", *archives, "-Wl,--end-group")
    for item in folder.glob("*.o"):
        item.unlink()


def _run_linker(command: Sequence[str], recipe: Recipe, folder: Path) -> None:
    """Link with our kernels, and what the program turns out to need of library/ and picolibc."""
    target = target_of(recipe.design)
    archives = [*recipe.libraries, kernel_archive(target), libc.essentials(target)]
    parts: dict[Path, str] = {}
    while True:
        group = [*parts.values(), "-Wl,--start-group", *map(str, archives), "-lgcc"]
        group.append("-Wl,--end-group")
        try:
            tools.run([*command, *group], what="linking the firmware", cwd=folder, env=_ENGLISH)
            return
        except ToolError as error:
            missing = re.findall(r"undefined reference to `(\w+)'", str(error))
            ours = [source for source in library.sources_for(missing) if source not in parts]
            more = [part for part in libc.parts_for(missing, target) if part not in archives]
            if not (ours or more):
                error.args = (f"{error}{library.hint_for(missing)}",)
                raise
        archives += more
        for source in ours:
            library.check_available(source, recipe.design)
            tag = f"library_{source.stem}."
            flags = [*design_flags(recipe), *as_flags(library.defines(recipe.hashes))]
            [parts[source]] = cached_objects(recipe, folder, tag, [source], flags, recipe.schemes)
