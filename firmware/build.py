"""Compile and link firmware for the VexRiscv SoC or the Zynq."""

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kemsoc.cores.base import EngineSpec
from kemsoc.firmware import generated
from kemsoc.firmware.catalogue import units_needed
from kemsoc.firmware.image import Image
from kemsoc.firmware.scheme import Kind, Scheme
from kemsoc.soc import memory_map
from kemsoc.soc.design import Design
from kemsoc.soc.zynq import memory_map as zynq_map
from kemsoc.support import cache, tools

SOURCES = Path(__file__).parent

# With GCC 12, rv32im_zicsr would select the 64-bit libgcc.
TARGET_FLAGS = ("-march=rv32im", "-misa-spec=2.2", "-mabi=ilp32")
CODE_FLAGS = (
    *("-std=gnu11", "-g", "-ffreestanding", "-fbuiltin", "-ffunction-sections", "-fdata-sections"),
    # Or the loops in memcpy and memset become calls of themselves.
    "-fno-tree-loop-distribute-patterns",
)
OPTIMISATION = ("-O2",)
WARNINGS = ("-Wall", "-Wextra")
STRICT = (*WARNINGS, "-Werror")

Warn = Callable[[str], None] | None

_LINK_SOURCES = {"si": ("copy.c",), "mmio": ("copy.c",), "dma": ("copy.c", "dma.c")}


@dataclass(frozen=True)
class Target:
    """A CPU. `name` is its folder under platforms/, and `tool` finds its gcc or ar."""

    name: str
    tool: Callable[[str], str]
    flags: Sequence[str]
    link_flags: Sequence[str] = ()


VEXRISCV = Target("vexriscv", tools.riscv_tool, TARGET_FLAGS)
# The compiler may be one for Linux, whose defaults need a loader and a C library.
A53 = Target(
    "a53",
    tools.aarch64_tool,
    (
        *("-mcpu=cortex-a53", "-fno-pie", "-fno-stack-protector", "-U_FORTIFY_SOURCE"),
        *("-fno-asynchronous-unwind-tables", "-D_LIBC_LIMITS_H_"),
    ),
    ("-static", "-no-pie", f"-Wl,--build-id=none,--defsym=stack_bytes={zynq_map.STACK_BYTES}"),
)


def target_of(design: Design) -> Target:
    return A53 if design.is_zynq else VEXRISCV


@dataclass(frozen=True)
class Recipe:
    """One firmware image. `app` holds main; `files` are extra headers, by name.

    `libraries` replace the schemes' own sources, for an outside baseline.
    """

    design: Design
    schemes: Sequence[Scheme]
    app: Sequence[Path]
    ram_bytes: int
    app_flags: Sequence[str] = STRICT
    optimisation: Sequence[str] = OPTIMISATION
    files: Mapping[str, str] = field(default_factory=dict)
    libraries: Sequence[Path] = ()


def app_sources(name: str) -> list[Path]:
    return [SOURCES / "apps" / f"{name}.c", SOURCES / "apps" / "exchange.c"]


def kernel_sources() -> list[Path]:
    """Portable C that depends on no build choice."""
    return [*sorted(SOURCES.glob("ops/**/*.c")), *sorted(SOURCES.glob("random/*.c"))]


def scheme_sources(scheme: Scheme) -> list[Path]:
    folder = SOURCES / "schemes" / scheme.family
    return [folder / name for name in scheme.sources] or sorted(folder.glob("*.c"))


def compiled_schemes(schemes: Sequence[Scheme]) -> list[Scheme]:
    """Exponentiation takes its size at run time, so its first scheme stands for all."""
    repeats = [scheme for scheme in schemes if scheme.kind is Kind.EXPONENTIATION][1:]
    return [scheme for scheme in schemes if scheme not in repeats]


def scheme_flags(scheme: Scheme) -> list[str]:
    return [f"-I{scheme.name}", *(f"-D{name}={value}" for name, value in scheme.defines.items())]


@functools.cache
def sources_digest() -> str:
    return cache.digest(SOURCES)


def write_files(folder: Path, files: Mapping[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def compile_sources(
    folder: Path,
    sources: Sequence[Path],
    flags: Sequence[str],
    tag: str,
    warn: Warn = None,
    target: Target = VEXRISCV,
) -> list[str]:
    """Compile inside `folder`, and return the names of the objects."""
    objects = []
    for number, source in enumerate(sources):
        objects.append(f"{tag}{number}.o")
        command = [target.tool("gcc"), *target.flags, *CODE_FLAGS, *flags]
        command += ["-I.", f"-I{SOURCES}", "-isystem", str(SOURCES / "platforms" / "libc")]
        # The profiler knows our sources by their place in the tree, wherever that was.
        command += [f"-fdebug-prefix-map={SOURCES}=firmware", f"-fdebug-prefix-map={folder}=."]
        # In later versions, a function's length ignores what the linker saves, and GDB then takes
        # the next function for part of it.
        command += ["-gdwarf-3"] * (source.suffix.lower() == ".s")
        command += ["-c", str(source), "-o", objects[-1]]
        tools.run(command, what=f"compiling {source.name}", cwd=folder, warn=warn)
    return objects


def archive(folder: Path, name: str, objects: Sequence[str], target: Target = VEXRISCV) -> None:
    tools.run([target.tool("ar"), "rcsD", name, *objects], what="archiving", cwd=folder)
    for item in objects:
        (folder / item).unlink()


def compiler_version(target: Target = VEXRISCV) -> str:
    return tools.version(target.tool("gcc"))


def build(recipe: Recipe) -> Image:
    """Build from the cache. All of `recipe.app` and its headers must lie in the firmware tree."""
    key = cache.digest(
        sources_digest(),
        compiler_version(target_of(recipe.design)),
        repr((_design_flags(recipe), recipe.app_flags, recipe.optimisation, recipe.ram_bytes)),
        repr(sorted(_generated_files(recipe).items())),
        *recipe.app,
        *recipe.libraries,
    )
    folder = cache.cached("firmware", key, lambda folder: _link(recipe, folder))
    return Image((folder / "firmware.elf").read_bytes())


def build_afresh(recipe: Recipe, warn: Warn = None) -> Image:
    """Build a user's program, whose headers may be anywhere and so cannot be tracked."""
    with cache.plain_workdir() as folder:
        _link(recipe, folder, warn)
        return Image((folder / "firmware.elf").read_bytes())


def _generated_files(recipe: Recipe) -> dict[str, str]:
    addresses = {"memory_map.h": zynq_map.c_header()} if recipe.design.is_zynq else {}
    return generated.files(recipe.schemes) | addresses | dict(recipe.files)


def _design_flags(recipe: Recipe) -> list[str]:
    design = recipe.design
    if not design.has_engine:
        return [f"-DBASELINE_{design.baseline.upper()}"]
    units = sum(1 << unit for unit in units_needed(recipe.schemes, design.offload))
    return [
        f"-DLINK_{design.coupling.upper()}",
        *[f"-DDRIVER_{design.driver.upper()}"] * design.is_zynq,
        f"-DOFFLOAD_{design.offload.upper()}",
        f"-DENGINE_UNITS_NEEDED={units}",
        f"-DENGINE_REGISTERS_NEEDED={EngineSpec.registers}",
        f"-DENGINE_CAPACITY_NEEDED={max(scheme.n for scheme in recipe.schemes)}",
    ]


def _link_sources(design: Design) -> list[Path]:
    if design.coupling == "zynq":
        names = ["copy.c", "zynq/channel.c", f"zynq/{design.driver}.c"]
    else:
        names = [*_LINK_SOURCES[design.coupling]] if design.has_engine else []
    return [SOURCES / "links" / name for name in names]


def _kernels(target: Target) -> Path:
    def make(folder: Path) -> None:
        sources = [*kernel_sources(), *sorted(SOURCES.glob("platforms/libc/*.c"))]
        objects = compile_sources(
            folder, sources, [*OPTIMISATION, *STRICT], "kernel", target=target
        )
        archive(folder, "libkernels.a", objects, target)

    key = cache.digest(sources_digest(), compiler_version(target))
    return cache.cached("kernels", key, make) / "libkernels.a"


def _link(recipe: Recipe, folder: Path, warn: Warn = None) -> None:
    write_files(folder, _generated_files(recipe))
    flags = [*recipe.optimisation, *_design_flags(recipe)]
    target = target_of(recipe.design)
    platform = SOURCES / "platforms" / target.name
    compiled = functools.partial(compile_sources, folder, target=target)

    objects = []
    if not recipe.libraries:
        for scheme in compiled_schemes(recipe.schemes):
            own_flags = [*flags, *STRICT, *scheme_flags(scheme)]
            objects += compiled(scheme_sources(scheme), own_flags, scheme.name)
    support = _link_sources(recipe.design)
    support += [*sorted(platform.glob("*.[cS]")), Path("kem_schemes.c")]
    objects += compiled(support, [*flags, *STRICT], "support")
    app_flags = [*flags, f"-I{recipe.schemes[0].name}", *recipe.app_flags]
    objects += compiled(recipe.app, app_flags, "app", warn)

    command = [
        target.tool("gcc"),
        *target.flags,
        *recipe.optimisation,
        "-nostdlib",
        *target.link_flags,
    ]
    command += [
        f"-Wl,--defsym=ram_base={memory_map.RAM_BASE},--defsym=ram_bytes={recipe.ram_bytes}"
    ]
    command += ["-Wl,--gc-sections", "-T", str(platform / "link.ld"), "-o", "firmware.elf"]
    command += [*objects, *map(str, recipe.libraries), str(_kernels(target)), "-lgcc"]
    tools.run(command, what="linking the firmware", cwd=folder)
    for item in objects:
        (folder / item).unlink()
