"""Compile and link firmware for the VexRiscv SoC or the Zynq."""

import contextlib
import functools
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kemsoc.cores.base import EngineSpec
from kemsoc.firmware import family, generated
from kemsoc.firmware.catalogue import units_needed
from kemsoc.firmware.image import Image
from kemsoc.firmware.scheme import Kind, Scheme
from kemsoc.soc import memory_map
from kemsoc.soc.design import Design
from kemsoc.soc.zynq import memory_map as zynq_map
from kemsoc.support import cache, tools
from kemsoc.support.errors import ToolError, UsageError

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

# GCC gives these the status of a mistake in its input.
_MACHINE_FAULT = re.compile(
    "No space left|quota exceeded|out of memory|memory exhausted|signal terminated|cannot execute"
)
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
    folder = _readable(scheme.folder) if family.is_users(scheme) else scheme.folder
    return [folder / name for name in scheme.sources] or sorted(folder.glob("[!.]*.c"))


def _readable(folder: Path) -> Path:
    """The folder itself, or a copy if it has an encoding that the compiler does not take."""
    texts = family.c_texts(folder)
    if not any(b"\0" in (folder / name).read_bytes() for name in texts):
        return folder
    return cache.cached("family", cache.digest(repr(texts)), lambda copy: write_files(copy, texts))


def compiled_schemes(schemes: Sequence[Scheme]) -> list[Scheme]:
    """Exponentiation takes its size at run time, so its first scheme stands for all."""
    repeats = [scheme for scheme in schemes if scheme.kind is Kind.EXPONENTIATION][1:]
    return [scheme for scheme in schemes if scheme not in repeats]


def scheme_flags(scheme: Scheme) -> list[str]:
    return [f"-I{scheme.name}", *(f"-D{name}={value}" for name, value in scheme.defines.items())]


@functools.cache
def sources_digest() -> str:
    return cache.digest(SOURCES)


def scheme_digest(scheme: Scheme) -> str:
    """Of what the scheme adds to `sources_digest` and its generated files."""
    texts = family.c_texts(scheme.folder) if family.is_users(scheme) else scheme.family
    return cache.digest(repr((scheme_flags(scheme), scheme.sources, texts)))


@contextlib.contextmanager
def blaming_the_user(if_theirs: Callable[[], bool] = lambda: True) -> Iterator[None]:
    """What GCC refuses in the user's code is bad input, and no failure of ours."""
    try:
        yield
    except ToolError as error:
        if error.status == 1 and not _MACHINE_FAULT.search(str(error)) and if_theirs():
            raise UsageError(str(error)) from None
        raise


def write_files(folder: Path, files: Mapping[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")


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
        *map(scheme_digest, recipe.schemes),
        *recipe.app,
        *recipe.libraries,
    )
    folder = cache.cached("firmware", key, lambda folder: _link(recipe, folder))
    return Image((folder / "firmware.elf").read_bytes())


def build_afresh(recipe: Recipe, warn: Warn = None) -> Image:
    """Build a user's program, whose headers may be anywhere and so cannot be tracked."""
    with cache.plain_workdir() as folder:
        _link(recipe, folder, warn, is_users_app=True)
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


def _link(recipe: Recipe, folder: Path, warn: Warn = None, is_users_app: bool = False) -> None:
    target = target_of(recipe.design)
    kernels = _kernels(target)
    objects = _compile_all_but_the_app(recipe, folder)
    flags = [*recipe.optimisation, *_design_flags(recipe), f"-I{recipe.schemes[0].name}"]
    with blaming_the_user(lambda: is_users_app):
        app = compile_sources(folder, recipe.app, [*flags, *recipe.app_flags], "app", warn, target)

    command = [target.tool("gcc"), *target.flags, *recipe.optimisation, "-nostdlib"]
    command += [*target.link_flags, "-T", str(SOURCES / "platforms" / target.name / "link.ld")]
    command += [
        f"-Wl,--defsym=ram_base={memory_map.RAM_BASE},--defsym=ram_bytes={recipe.ram_bytes}"
    ]

    def link(*inputs: str) -> None:
        libraries = [*map(str, recipe.libraries), str(kernels), "-lgcc"]
        arguments = ["-o", "firmware.elf", *inputs, *libraries]
        tools.run([*command, *arguments], what="linking the firmware", cwd=folder)

    def is_theirs() -> bool:
        if any(map(family.is_users, recipe.schemes)):
            return True
        if is_users_app:
            # This raises if our own part, used or not, is what does not link.
            link(*objects, "-Wl,--defsym=main=_start")
        return is_users_app

    with blaming_the_user(is_theirs):
        link("-Wl,--gc-sections", *objects, *app)
    for item in (*objects, *app):
        (folder / item).unlink()


def _compile_all_but_the_app(recipe: Recipe, folder: Path) -> list[str]:
    write_files(folder, _generated_files(recipe))
    flags = [*recipe.optimisation, *_design_flags(recipe), *STRICT]
    target = target_of(recipe.design)
    compiled = functools.partial(compile_sources, folder, target=target)

    objects = []
    if not recipe.libraries:
        for scheme in compiled_schemes(recipe.schemes):
            own_flags = [*flags, *scheme_flags(scheme)]
            with blaming_the_user(functools.partial(family.is_users, scheme)):
                objects += compiled(scheme_sources(scheme), own_flags, f"{scheme.name}.")
    support = _link_sources(recipe.design)
    support += [*sorted(SOURCES.glob(f"platforms/{target.name}/*.[cS]")), Path("kem_schemes.c")]
    return objects + compiled(support, flags, "support")


def section_bytes(design: Design, scheme: Scheme) -> dict[str, int]:
    """The text, data and bss of a KEM's three functions with all they call, but for randombytes.

    Constants count as text.
    """
    target = target_of(design)
    roots = [f"-u{scheme.identifier}_crypto_kem_{name}" for name in ("keypair", "enc", "dec")]
    with cache.plain_workdir() as folder:
        objects = _compile_all_but_the_app(Recipe(design, [scheme], [], ram_bytes=0), folder)
        command = [target.tool("gcc"), *target.flags, *target.link_flags, "-nostdlib", *roots]
        command += ["-Wl,--gc-sections,--entry=0"]
        command += ["-Wl,--wrap=randombytes,--unresolved-symbols=ignore-all"]
        command += ["-o", "kem.elf", *objects, str(_kernels(target)), "-lgcc"]
        tools.run(command, what=f"linking {scheme.name}", cwd=folder)
        table = tools.run([target.tool("size"), "kem.elf"], what="sizing", cwd=folder)
    return dict(zip(("text", "data", "bss"), map(int, table.splitlines()[1].split()), strict=False))
